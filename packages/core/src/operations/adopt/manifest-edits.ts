// Finds manual edits in a server's manifests, which adoption turns into the cluster's settings.

import type { Call, ClusterConfiguration } from "@quorate/sdk/internal";
import { yamlFault } from "@quorate/sdk/internal";
import { parseDocument } from "yaml";
import { API_VERSION } from "../../kubeadm/config.ts";
import { flagsIn } from "../../kubeadm/differences.ts";
import { wouldWrite } from "../../kubeadm/dry-run.ts";
import { CRI_SOCKET, manifestPath, manifestPhases } from "../../kubeadm/paths.ts";
import type { Session } from "../../session/session.ts";
import { toYaml } from "../../yaml.ts";
import { type COMPONENTS, cannotAdopt, type DiscoveredNode } from "./discovered-node.ts";

type Component = NonNullable<ClusterConfiguration["apiServer"]>;

interface Manifest {
  readonly spec: {
    readonly containers: readonly {
      readonly image: string;
      readonly command?: readonly string[];
      readonly args?: readonly string[];
      readonly volumeMounts?: readonly { name: string; mountPath: string; readOnly?: boolean }[];
    }[];
    readonly volumes?: readonly { name: string; hostPath?: { path: string; type?: string } }[];
  };
}

/** Ignored: these flags differ on every server that joined, and have no effect once a member has data. */
const JOIN_FLAGS = /^initial-cluster/;

function partsOf(where: string, text: string) {
  const document = parseDocument(text);
  const [error] = document.errors;
  if (error) throw cannotAdopt(`In ${where}, on line ${error.linePos?.[0].line}, ${yamlFault(error).message}`);
  const { spec }: Manifest = document.toJS();
  const { image = "", command = [], args = [], volumeMounts = [] } = spec.containers[0] ?? {};
  const flags = flagsIn([...command, ...args]).filter(({ name }) => !JOIN_FLAGS.test(name));
  const volumes = volumeMounts.map(({ name, mountPath, readOnly }) => {
    const { path, type } = spec.volumes?.find((volume) => volume.name === name)?.hostPath ?? {};
    return { name, hostPath: path, mountPath, readOnly, pathType: type };
  });
  return { image, flags, volumes };
}

const beyond = <T>(these: readonly T[], those: readonly T[]): T[] =>
  these.filter((each) => !those.some((other) => JSON.stringify(other) === JSON.stringify(each)));

/** Adds the manifest's edited flags and mounts to `own`, the component's settings in kubeadm's configuration. */
export function withEdits(where: string, present: string, written: string, own: Component = {}): Component {
  const [has, wanted] = [partsOf(where, present), partsOf(where, written)];
  const [flags, volumes] = [beyond(has.flags, wanted.flags), beyond(has.volumes, wanted.volumes)];
  const hint = "Make the ConfigMap kubeadm-config and the manifest agree, and run `quorate adopt` again.";
  if (has.image !== wanted.image)
    throw cannotAdopt(`${where} has the image ${has.image}, and kubeadm would write ${wanted.image}`, hint);
  if (volumes[0] && where.includes("etcd.yaml"))
    throw cannotAdopt(`${where} mounts ${volumes[0].hostPath}, which kubeadm would not`, hint);
  const replacing = <T extends { name: string }>(all: readonly T[] = [], edited: readonly T[]): T[] => [
    ...all.filter(({ name }) => !edited.some((each) => each.name === name)),
    ...edited,
  ];
  const extraVolumes = replacing(own.extraVolumes, volumes as NonNullable<Component["extraVolumes"]>);
  return { ...own, extraArgs: replacing(own.extraArgs, flags), extraVolumes };
}

/** The configuration from which kubeadm would write this server's manifests as they are. */
export async function configurationOn<Config extends ClusterConfiguration>(
  session: Session,
  { machine: { name }, serves, files }: DiscoveredNode,
  config: Config,
  call: Call,
): Promise<Config> {
  const init = {
    apiVersion: API_VERSION,
    kind: "InitConfiguration",
    localAPIEndpoint: { advertiseAddress: serves?.address },
    nodeRegistration: { name, criSocket: CRI_SOCKET },
  };
  const input = [init, config].map(toYaml).join("---\n");
  const written = await wouldWrite(session, name, input, manifestPhases(!!config.etcd?.local), call);
  const edited = (component: (typeof COMPONENTS)[number], own: Component | undefined): Component => {
    const [path, text] = [manifestPath(component), written.get(`${component}.yaml`) ?? ""];
    const present = files.get(path);
    if (present === undefined) throw cannotAdopt(`${name} has no ${path}`);
    return withEdits(`${path} on ${name}`, present, text, own);
  };
  return {
    ...config,
    apiServer: edited("kube-apiserver", config.apiServer),
    controllerManager: edited("kube-controller-manager", config.controllerManager),
    scheduler: edited("kube-scheduler", config.scheduler),
    etcd: config.etcd?.local ? { local: edited("etcd", config.etcd.local) } : config.etcd,
  };
}
