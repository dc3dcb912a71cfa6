// Ending a node's pods as its kubelet would, without deleting them. It needs no API, since containerd knows enough.
import { type Call, parseJson, z } from "@quorate/sdk/internal";
import type { Session } from "../session/session.ts";
import { change, exec, fieldsOf, locked, script } from "../session/shell.ts";
import containersScript from "./containers.sh";
import endPodsScript from "./end-pods.sh";
import listPodsScript from "./list-pods.sh";

/** What Kubernetes gives a pod that does not say. */
export const USUAL_GRACE_SECONDS = 30;

const strings = z.record(z.string(), z.string()).default({});
/** As containerd's CRI plugin stores it. The kubelet puts the grace period and the hook among the annotations. */
const storedSchema = z.object({
  Metadata: z.object({
    StopSignal: z.string().optional(),
    Config: z.object({ labels: strings, annotations: strings }),
  }),
});
const hookSchema = z.object({ exec: z.object({ command: z.array(z.string()) }) });

interface Ending {
  readonly id: string;
  readonly pod: string;
  readonly signal: string;
  readonly seconds: number;
  readonly preStop: readonly string[];
}

export function endingOf(id: string, stored: string): Ending {
  const { StopSignal = "", Config } = storedSchema.safeParse(parseJson(stored)).data?.Metadata ?? {};
  const { labels = {}, annotations = {} } = Config ?? {};
  const seconds = Number(annotations["io.kubernetes.pod.terminationGracePeriod"]);
  const hook = hookSchema.safeParse(parseJson(annotations["io.kubernetes.container.preStopHandler"] ?? ""));
  return {
    id,
    pod: `${labels["io.kubernetes.pod.namespace"]}/${labels["io.kubernetes.pod.name"]}`,
    signal: /^[a-z0-9+]{2,}$|^\d$/i.test(StopSignal) ? StopSignal : "TERM",
    seconds: Number.isSafeInteger(seconds) ? seconds : USUAL_GRACE_SECONDS,
    preStop: hook.data?.exec.command ?? [],
  };
}

/** Stops the kubelet. The control plane's data and API, CoreDNS and kube-proxy run on, for the pods that are ending. */
export async function endPods(session: Session, node: string, call: Call): Promise<void> {
  const listing = locked(script("Listing its pods", containersScript + listPodsScript, node));
  const all = fieldsOf(await exec(session, node, listing, call)).map(([id, stored]) =>
    endingOf(id, Buffer.from(stored, "base64").toString()),
  );
  // The others may need a network or storage plugin to the last.
  const system = all.filter(({ pod }) => pod.startsWith("kube-system/"));
  for (const wave of [all.filter((each) => !system.includes(each)), system]) {
    const [slowest] = wave.toSorted((a, b) => b.seconds - a.seconds);
    if (!slowest) continue;
    call.progress(`${slowest.pod} has up to ${slowest.seconds} s to end`);
    const input = wave
      .flatMap(({ id, signal, seconds, preStop }) => [id, signal, seconds, preStop.length, ...preStop])
      .map((word) => `${word}\0`)
      .join("");
    await change(session, node, { ...script("Ending its pods", containersScript + endPodsScript), input }, call);
  }
}
