import { fatalLine, firstFew } from "@quorate/sdk/internal";
import { type KubeClient, listAll } from "./client.ts";

const MOST_NAMED = 3;

interface Container {
  readonly lastState?: { readonly terminated?: { readonly message?: string } };
  readonly state: {
    readonly waiting?: { readonly reason?: string; readonly message?: string };
    readonly terminated?: { readonly exitCode: number };
  };
}

export interface Pod {
  readonly metadata: { readonly name: string; readonly deletionTimestamp?: string };
  readonly spec: { readonly nodeName?: string };
  readonly status: {
    readonly phase?: string;
    readonly conditions?: readonly { readonly type: string; readonly status: string; readonly message?: string }[];
    readonly initContainerStatuses?: readonly Container[];
    readonly containerStatuses?: readonly Container[];
  };
}

export const isReady = ({ status }: Pod): boolean =>
  status.conditions?.some(({ type, status }) => type === "Ready" && status === "True") ?? false;

export function whyNotReady({ status }: Pod): string | undefined {
  if (status.phase === "Succeeded") return undefined;
  const states = [...(status.initContainerStatuses ?? []), ...(status.containerStatuses ?? [])];
  for (const { state, lastState } of states) {
    const { waiting, terminated } = state;
    const lastWords = fatalLine(lastState?.terminated?.message ?? "");
    if (waiting) return [waiting.reason, lastWords ?? waiting.message].filter(Boolean).join(": ");
    if (terminated?.exitCode) return `a container ended with status ${terminated.exitCode}`;
  }
  return status.conditions?.find(({ status, message }) => status === "False" && message)?.message;
}

/** What keeps the namespace's pods from being ready, if anything does. */
export async function whyPodsWait(
  kube: KubeClient,
  namespace: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const causes: string[] = [];
  for await (const pod of listAll<Pod>(kube, `/api/v1/namespaces/${namespace}/pods`, signal)) {
    const why = whyNotReady(pod);
    if (why) causes.push(`the pod ${pod.metadata.name} is not ready (${why})`);
  }
  return causes.length > 0 ? firstFew(causes, MOST_NAMED) : undefined;
}
