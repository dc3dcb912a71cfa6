// Stops a node's pods as its kubelet would, without deleting them. It needs no API: containerd has the settings.
import { type Call, parseJson, z } from "@quorate/sdk/internal";
import type { Session } from "../session/session.ts";
import { change, exec, fieldsOf, locked, script } from "../session/shell.ts";
import containersScript from "./containers.sh";
import endPodsScript from "./end-pods.sh";
import listPodsScript from "./list-pods.sh";

/** Kubernetes' default `terminationGracePeriodSeconds`. */
export const DEFAULT_GRACE_SECONDS = 30;

const strings = z.record(z.string(), z.string()).default({});
/** A container's metadata in containerd's CRI plugin. The grace period and preStop hook are in its annotations. */
const storedSchema = z.object({
  Metadata: z.object({
    StopSignal: z.string().optional(),
    Config: z.object({ labels: strings, annotations: strings }),
  }),
});
const hookSchema = z.object({ exec: z.object({ command: z.array(z.string()) }) });

interface StopSettings {
  readonly id: string;
  readonly pod: string;
  readonly signal: string;
  readonly seconds: number;
  readonly preStop: readonly string[];
}

function stopSettingsOf(id: string, stored: string): StopSettings {
  const { StopSignal = "", Config } = storedSchema.safeParse(parseJson(stored)).data?.Metadata ?? {};
  const { labels = {}, annotations = {} } = Config ?? {};
  const seconds = Number(annotations["io.kubernetes.pod.terminationGracePeriod"]);
  const hook = hookSchema.safeParse(parseJson(annotations["io.kubernetes.container.preStopHandler"] ?? ""));
  return {
    id,
    pod: `${labels["io.kubernetes.pod.namespace"]}/${labels["io.kubernetes.pod.name"]}`,
    signal: /^[a-z0-9+]{2,}$|^\d$/i.test(StopSignal) ? StopSignal : "TERM",
    seconds: Number.isSafeInteger(seconds) ? seconds : DEFAULT_GRACE_SECONDS,
    preStop: hook.data?.exec.command ?? [],
  };
}

/** Stops the kubelet and the pods. etcd, the API server, CoreDNS and kube-proxy stay up for the pods that stop. */
export async function stopPods(session: Session, node: string, call: Call): Promise<void> {
  const listing = locked(script("Listing its pods", containersScript + listPodsScript, node));
  const all = fieldsOf(await exec(session, node, listing, call)).map(([id, stored]) =>
    stopSettingsOf(id, Buffer.from(stored, "base64").toString()),
  );
  // kube-system goes last, since other pods may need its network or storage plugins while they stop.
  const system = all.filter(({ pod }) => pod.startsWith("kube-system/"));
  for (const wave of [all.filter((each) => !system.includes(each)), system]) {
    const [slowest] = wave.toSorted((a, b) => b.seconds - a.seconds);
    if (!slowest) continue;
    call.progress(`${slowest.pod} has up to ${slowest.seconds} s to end`);
    const input = wave
      .flatMap(({ id, signal, seconds, preStop }) => [id, signal, seconds, preStop.length, ...preStop])
      .map((word) => `${word}\0`)
      .join("");
    await change(session, node, { ...script("StopSettings its pods", containersScript + endPodsScript), input }, call);
  }
}
