// Every certificate and kubeconfig that kubeadm would leave on a node, issued before anything there starts.

import { API_PORT, LOOPBACK, type MachineFile, rivalFlagOf } from "@quorate/sdk/internal";
import { type Addresses, apiServiceSans, extraSans, nodeAddresses, urlOf } from "../cluster/addresses.ts";
import type { CaName, ClusterRecord, KeyPair } from "../cluster/record.ts";
import type { ClusterNode } from "../cluster/record-access.ts";
import { required } from "../cluster/record-access.ts";
import { ADMIN, CA_INFO, leafOptions, trustIn } from "../pki/authorities.ts";
import { issue, type Profile } from "../pki/certificate.ts";
import { kubeconfig } from "../pki/kubeconfig.ts";
import { etcdCredentialOf } from "../session/sources.ts";
import { EXTERNAL_ETCD, KUBELET_CERTIFICATE, KUBELET_SERVING, KUBERNETES, PKI, SIGNING_CA } from "./paths.ts";
import { securityFiles } from "./security.ts";

const secret = (path: string, content: string): MachineFile => ({ path, content, mode: 0o600 });
const readable = (path: string, content: string): MachineFile => ({ path, content, mode: 0o644 });
const pair = (name: string, { cert, key }: KeyPair): MachineFile[] => [
  readable(`${PKI}/${name}.crt`, cert),
  secret(`${PKI}/${name}.key`, key),
];
const client = (commonName: string, ...groups: string[]): Profile => ({ commonName, groups, usages: ["client"] });

export const ownApiUrl = (address: string): string => urlOf({ host: address, port: API_PORT });

type Login = Pick<Parameters<typeof kubeconfig>[0], "user" | "server" | "credential">;

function kubeconfigFile(record: ClusterRecord, file: string, login: Login): MachineFile {
  const authority = trustIn(required(record, "authorities"), "cluster");
  return secret(`${KUBERNETES}/${file}.conf`, kubeconfig({ cluster: record.name, authority, ...login }));
}

export const kubeletKubeconfig = (record: ClusterRecord, node: string, server: string): MachineFile =>
  kubeconfigFile(record, "kubelet", {
    user: `system:node:${node}`,
    server,
    credential: { path: KUBELET_CERTIFICATE.current },
  });

export const apiServerSans = (record: ClusterRecord, name: string, machine: Addresses): string[] => [
  name,
  ...new Set([machine.address, ...nodeAddresses(record.spec, machine)]),
  required(record, "endpoint").host,
  ...apiServiceSans(record.spec),
  ...extraSans(record),
];

async function externalEtcdFiles(record: ClusterRecord): Promise<MachineFile[]> {
  const { ca, cert, key } = await etcdCredentialOf(record);
  return [
    readable(EXTERNAL_ETCD.caFile, ca),
    readable(EXTERNAL_ETCD.certFile, cert),
    secret(EXTERNAL_ETCD.keyFile, key),
  ];
}

async function serverFiles(record: ClusterRecord, name: string, machine: Addresses): Promise<MachineFile[]> {
  const { address } = machine;
  const authorities = required(record, "authorities");
  const { cluster, etcd, frontProxy, serviceAccount, rotation } = authorities;
  const caFiles = (which: CaName): MachineFile[] =>
    pair(CA_INFO[which].file, { cert: trustIn(authorities, which), key: authorities[which].key });
  const options = leafOptions(record.spec);
  const endpoint = urlOf(required(record, "endpoint"));
  const { serverCertSANs = [], peerCertSANs = [] } = record.spec.kubeadm?.clusterConfiguration?.etcd?.local ?? {};
  // etcd's gateway calls etcd with the server certificate, so that must also be a client certificate.
  const member = (more: readonly string[]): Profile => ({
    commonName: name,
    usages: ["server", "client"],
    sans: [name, address, "localhost", LOOPBACK, "::1", ...more],
  });
  const leaf = async (file: string, issuer: KeyPair, profile: Profile): Promise<MachineFile[]> =>
    pair(file, await issue(profile, options, issuer));
  const conf = async (file: string, server: string, profile: Profile): Promise<MachineFile[]> => [
    kubeconfigFile(record, file, {
      user: profile.commonName,
      server,
      credential: await issue(profile, options, cluster),
    }),
  ];

  const stacked = () => [
    caFiles("etcd"),
    leaf("apiserver-etcd-client", etcd, client("kube-apiserver-etcd-client")),
    leaf("etcd/server", etcd, member(serverCertSANs)),
    leaf("etcd/peer", etcd, member(peerCertSANs)),
    leaf("etcd/healthcheck-client", etcd, client("kube-etcd-healthcheck-client")),
  ];

  const issued = await Promise.all([
    ...(record.spec.etcd?.external ? [externalEtcdFiles(record)] : stacked()),
    leaf("apiserver", cluster, {
      commonName: "kube-apiserver",
      usages: ["server"],
      sans: apiServerSans(record, name, machine),
    }),
    leaf("apiserver-kubelet-client", cluster, client("kube-apiserver-kubelet-client", ...(ADMIN.groups ?? []))),
    leaf("front-proxy-client", frontProxy, client("front-proxy-client")),
    conf("admin", endpoint, ADMIN),
    conf("super-admin", endpoint, client("kubernetes-super-admin", "system:masters")),
    conf("controller-manager", ownApiUrl(address), client("system:kube-controller-manager")),
    conf("scheduler", ownApiUrl(address), client("system:kube-scheduler")),
  ]);
  return [
    ...caFiles("cluster"),
    ...caFiles("frontProxy"),
    ...(rotation?.others ? [readable(SIGNING_CA, cluster.cert)] : []),
    secret(`${PKI}/sa.key`, serviceAccount.key),
    secret(`${PKI}/sa.pub`, [serviceAccount.pub, rotation?.others?.serviceAccount?.pub ?? []].flat().join("\n")),
    ...securityFiles(record),
    ...issued.flat(),
  ];
}

/** The API servers would then refuse a serving certificate from the cluster's CA. */
const hasOtherKubeletCa = ({ spec }: ClusterRecord): boolean =>
  ![undefined, `${PKI}/ca.crt`].includes(rivalFlagOf(spec, "verifyKubelets")?.value);

/** Includes the kubelet's client certificate, which the kubelet then rotates, so a join needs no bootstrap token. */
export async function credentialFiles(
  record: ClusterRecord,
  { name, role, handBuilt }: ClusterNode,
  machine: Addresses,
  hasOwnApi = name === record.seed,
): Promise<MachineFile[]> {
  const authorities = required(record, "authorities");
  const { cluster } = authorities;
  const identity = client(`system:node:${name}`, "system:nodes");
  const kubelet = await issue(identity, leafOptions(record.spec), cluster);
  const serving = await issue(
    { ...identity, usages: ["server"], sans: [name, ...nodeAddresses(record.spec, machine)] },
    leafOptions(record.spec),
    cluster,
  );
  // A joining server's kubelet registers long before its own API server can run, so it begins with the endpoint.
  const server = hasOwnApi ? ownApiUrl(machine.address) : urlOf(required(record, "endpoint"));
  return [
    secret(KUBELET_CERTIFICATE.first, kubelet.cert + kubelet.key),
    kubeletKubeconfig(record, name, server),
    ...(handBuilt && hasOtherKubeletCa(record)
      ? []
      : [readable(`${KUBELET_SERVING}.crt`, serving.cert), secret(`${KUBELET_SERVING}.key`, serving.key)]),
    ...(role === "server"
      ? await serverFiles(record, name, machine)
      : [readable(`${PKI}/ca.crt`, trustIn(authorities, "cluster"))]),
  ];
}
