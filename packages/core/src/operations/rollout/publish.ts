// The objects that a rollout updates inside the cluster, once every node is updated.

import { type Call, type Endpoint, ProblemError, problemOf, sha256, waitFor } from "@quorate/sdk/internal";
import { CONFIG_MAPS, ifNotFound, type KubeClient, listAll, MERGE_PATCH } from "../../clients/kube/client.ts";
import { listNodes } from "../../clients/kube/nodes.ts";
import { renewTokenSecrets } from "../../clients/kube/secrets.ts";
import { apiClients, assertRolledOut, COREDNS, changePods, imageOf, KUBE_PROXY } from "../../clients/kube/workloads.ts";
import { urlOf } from "../../cluster/addresses.ts";
import { required } from "../../cluster/record-access.ts";
import { podsRestarted } from "../../cluster/transitions/rollout.ts";
import { CONFIG } from "../../kubeadm/paths.ts";
import { runPhase } from "../../kubeadm/phases.ts";
import { brokenPartsIn } from "../../observe/baseline.ts";
import { trustIn } from "../../pki/authorities.ts";
import type { Session } from "../../session/session.ts";
import { exec, fieldsOf, script } from "../../session/shell.ts";
import imagesScript from "./images.sh";

const ROOT_CA = "kube-root-ca.crt";

const annotated = (key: string, value: string): object => ({
  metadata: { annotations: { [`quorate/${key}`]: value } },
});

function awaitAddons(session: Session, call: Call): Promise<void> {
  const probe = async (): Promise<void> => {
    const kube = await session.anyKube(call.signal);
    const nodes = [...(await listNodes(kube, call.signal)).values()];
    const unmanagedDown = nodes.filter(
      ({ name, condition }) => condition !== "ready" && !session.record.nodes.some((node) => node.name === name),
    );
    const excused = await brokenPartsIn(session.record, kube, call.signal);
    if (!excused.includes("Services")) await assertRolledOut(kube, KUBE_PROXY, unmanagedDown.length, call.signal);
    // With no pod network, CoreDNS is pending.
    if (!excused.includes("DNS") && nodes.some(({ condition }) => condition === "ready"))
      await assertRolledOut(kube, COREDNS, 0, call.signal);
  };
  return waitFor("kube-proxy and CoreDNS", call, probe, { everyMs: 500 * session.timeoutScale });
}

/** Changes only the endpoint in kube-proxy's ConfigMap, since kubeadm's phase would overwrite the user's settings. */
async function pointKubeProxy(kube: KubeClient, endpoint: Endpoint, signal: AbortSignal): Promise<void> {
  const [path, key, url] = [`${CONFIG_MAPS}/kube-proxy`, "kubeconfig.conf", urlOf(endpoint)];
  const present = (await kube.get<{ data: Record<string, string> }>(path, signal).catch(ifNotFound))?.data[key];
  const wanted = present?.replace(/(server: )\S+/, `$1${url}`);
  if (wanted === present) return;
  // The pods restart after the ConfigMap changes. The annotation tells a retry that the restart is still due.
  const body = JSON.stringify({ ...annotated("endpoint", url), data: { [key]: wanted } });
  await kube.send({ method: "PATCH", path, contentType: MERGE_PATCH, body }, signal);
}

async function updateKubeProxy(kube: KubeClient, endpoint: Endpoint, image: string | undefined, signal: AbortSignal) {
  await pointKubeProxy(kube, endpoint, signal);
  type Annotated = { metadata: { annotations?: Record<string, string> } };
  const map = await kube.get<Annotated>(`${CONFIG_MAPS}/kube-proxy`, signal).catch(ifNotFound);
  const moved = map?.metadata.annotations?.["quorate/endpoint"];
  const spec = image && { containers: [{ name: "kube-proxy", image }] };
  await changePods(kube, KUBE_PROXY, { ...(moved && annotated("endpoint", moved)), spec }, signal);
}

/** kubeadm would retry silently for a minute. With a short timeout, the step retries instead and shows the error. */
function publish(session: Session, part: Parameters<typeof runPhase>[1], call: Call): Promise<void> {
  const timeouts = { kubernetesAPICall: `${5 * session.timeoutScale}s` };
  return runPhase(session, part, call, { timeouts }).catch((error: unknown) => {
    const problem = problemOf(error);
    throw problem.code === "command-failed" ? new ProblemError({ ...problem, retryable: true }) : error;
  });
}

export async function publishSettings(session: Session, call: Call): Promise<void> {
  const { record } = session;
  const { signal } = call;
  await publish(session, "configuration", call);
  await publish(session, "join rules", call);
  const [server, kube] = [await session.readyServer(signal), await session.anyKube(signal)];
  const images = new Map(fieldsOf(await exec(session, server, script("Listing images", imagesScript, CONFIG), call)));
  if (record.installed.includes("kube-proxy"))
    await updateKubeProxy(kube, required(record, "endpoint"), images.get("kube-proxy"), signal);
  // kubeadm migrates the Corefile and keeps the replica count. Skip a removed CoreDNS, which it would bring back.
  const dnsImage = record.installed.includes("dns") ? await imageOf(kube, COREDNS, signal) : undefined;
  if (dnsImage !== undefined && dnsImage !== images.get("coredns")) await publish(session, "dns", call);
  // The API servers only ever add CAs to this ConfigMap. Deleting it makes them recreate it without the old CA.
  if (record.authorities?.rotation?.stage === "drop")
    await kube
      .send({ method: "DELETE", path: `${CONFIG_MAPS}/extension-apiserver-authentication` }, signal)
      .catch(ifNotFound);
  await awaitAddons(session, call);
}

/** Writes the CAs to every namespace without waiting for the controller manager, then restarts the API's clients. */
export async function distributeCAs({ record }: Session, kube: KubeClient, signal: AbortSignal): Promise<void> {
  const authorities = required(record, "authorities");
  const trust = trustIn(authorities, "cluster");
  const body = JSON.stringify({ data: { "ca.crt": trust } });
  const maps = listAll<{ metadata: { namespace: string }; data?: Record<string, string> }>(
    kube,
    `/api/v1/configmaps?fieldSelector=metadata.name%3D${ROOT_CA}`,
    signal,
  );
  for await (const { metadata, data } of maps) {
    const path = `/api/v1/namespaces/${metadata.namespace}/configmaps/${ROOT_CA}`;
    if (data?.["ca.crt"] !== trust)
      await kube.send({ method: "PATCH", path, contentType: MERGE_PATCH, body }, signal).catch(ifNotFound);
  }
  const restarted = annotated("trust", sha256(trust + authorities.serviceAccount.pub).slice(0, 16));
  for await (const path of apiClients(kube, signal)) await changePods(kube, path, restarted, signal);
}

/** Restarts the workloads that use the API, but waits only for kube-proxy and CoreDNS. */
export async function restartPods(session: Session, call: Call): Promise<void> {
  const kube = await session.anyKube(call.signal);
  if (session.record.authorities?.rotation?.stage === "reissue") await renewTokenSecrets(kube, call.signal);
  await distributeCAs(session, kube, call.signal);
  await awaitAddons(session, call);
  await session.commit(podsRestarted());
}
