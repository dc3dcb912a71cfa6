// Approves the serving certificates that kubelets ask for. Only those that kubeadm set up by hand do, and Kubernetes
// leaves the approval to whoever runs the cluster.
import { isIPv4 } from "node:net";
import { overlaps, rangesIn, within } from "@quorate/sdk/internal";
import { type KubeClient, listAll } from "../clients/kube/client.ts";
import { apiServiceSans, extraSans } from "../cluster/addresses.ts";
import { type KubeNode, type Observation, unmanagedNodes } from "../cluster/observation.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { isOn } from "../cluster/security.ts";
import type { Services } from "../engine/services.ts";
import { requestedNames } from "../pki/request.ts";
import type { Policy } from "./policy.ts";

const REQUESTS = "/apis/certificates.k8s.io/v1/certificatesigningrequests";
const SERVING = "?fieldSelector=spec.signerName%3Dkubernetes.io%2Fkubelet-serving";
const EVERY_MS = { withUnmanagedNodes: 15_000, otherwise: 5 * 60_000 };
const WITHIN_MS = 60_000;

interface SigningRequest {
  readonly metadata: { readonly name: string };
  readonly spec: { readonly username: string; readonly request: string };
  readonly status?: { readonly conditions?: readonly object[] };
}

/** A kubelet may have its own name, and addresses that are not the API's, a Service's or another node's. */
export function isOwnRequest(
  record: ClusterRecord,
  nodes: readonly Pick<KubeNode, "name" | "address">[],
  { username, request }: SigningRequest["spec"],
): boolean {
  const node = nodes.find(({ name }) => username === `system:node:${name}`);
  const others = nodes.filter((other) => other !== node).map(({ address }) => address);
  const taken = [...others, record.endpoint?.host, ...apiServiceSans(record.spec), ...extraSans(record)];
  const isFree = (name: string): boolean => !taken.includes(name) && !taken.includes(name.replace(/^[^.]+/, "*"));
  const services = rangesIn(record.spec.network.serviceCIDR);
  const isOwn = (name: string): boolean =>
    isIPv4(name) ? !services.some((range) => overlaps(`${name}/32`, range)) : name === node?.name;
  const names = node ? requestedNames(Buffer.from(request, "base64").toString()) : [];
  return names.length > 0 && names.every((name) => name !== undefined && isOwn(name) && isFree(name));
}

async function approve(kube: KubeClient, record: ClusterRecord, { kubeNodes }: Observation, signal: AbortSignal) {
  const conditions = [{ type: "Approved", status: "True", reason: "QuorateApproved" }];
  for await (const each of listAll<SigningRequest>(kube, REQUESTS + SERVING, signal)) {
    if (each.status?.conditions?.length || !isOwnRequest(record, [...(kubeNodes?.values() ?? [])], each.spec)) continue;
    const path = `${REQUESTS}/${encodeURIComponent(each.metadata.name)}/approval`;
    await kube.send({ method: "PUT", path, body: JSON.stringify({ ...each, status: { conditions } }) }, signal);
  }
}

export const kubeletCertificates = ({ sessions }: Services): Policy => ({
  start(record) {
    if (!isOn(record, "verifyKubelets")) return undefined;
    let last = Date.now();
    return {
      async onTick({ observed }, parent) {
        if (!observed?.kubeNodes) return;
        const everyMs = unmanagedNodes(observed).length > 0 ? EVERY_MS.withUnmanagedNodes : EVERY_MS.otherwise;
        if (Math.abs(Date.now() - last) < everyMs) return;
        last = Date.now();
        const session = await sessions.open(record);
        session.remember(...[...observed.nodes.values()].flatMap(({ machine }) => machine ?? []));
        await within(WITHIN_MS * session.timeoutScale, parent, async (signal) =>
          approve(await session.anyKube(signal), record, observed, signal),
        ).finally(() => session.close());
      },
    };
  },
});
