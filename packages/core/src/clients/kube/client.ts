import { failure, ProblemError, problem } from "@quorate/sdk/internal";
import { type Connection, errorMessageOf, type Request } from "../connection.ts";

const PAGE = 200;

export const CONFIG_MAPS = "/api/v1/namespaces/kube-system/configmaps";
export const MERGE_PATCH = "application/merge-patch+json";

export const podsOn = (node: string): string => `/api/v1/pods?fieldSelector=spec.nodeName%3D${node}`;

export class KubeError extends ProblemError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super({ ...problem("kubernetes-error", message), retryable: status === 409 || status === 429 || status >= 500 });
  }
}

/** For `.catch`: turns a 404 into `undefined`. */
export function ifNotFound(error: unknown): undefined {
  if (!(error instanceof KubeError && error.status === 404)) throw error;
}

/** A client of one API server. */
export class KubeClient {
  constructor(readonly connection: Connection) {}

  /** Throws with the names of the checks that fail. */
  async assertReady(signal: AbortSignal): Promise<void> {
    const response = await this.connection.send({ method: "GET", path: "/readyz" }, signal);
    if (response.status === 200) return;
    const failing = [...response.body.matchAll(/\[-\](\S+) failed/g)].map(([, check]) => check);
    throw failure("api-not-ready", `/readyz fails: ${failing.join(", ") || errorMessageOf(response)}`);
  }

  get<Reply>(path: string, signal: AbortSignal, accept?: string): Promise<Reply> {
    return this.send({ method: "GET", path, accept }, signal);
  }

  async send<Reply>(request: Request, signal: AbortSignal): Promise<Reply> {
    const response = await this.connection.send(request, signal);
    if (response.status >= 300) throw new KubeError(response.status, errorMessageOf(response));
    return JSON.parse(response.body);
  }
}

/** Lists in pages, since a large cluster's whole list would exceed the request timeout. */
export async function* listAll<Item>(
  kube: KubeClient,
  path: string,
  signal: AbortSignal,
  accept?: string,
): AsyncGenerator<Item> {
  for (let next: string | undefined = ""; next !== undefined; ) {
    const query = `${path.includes("?") ? "&" : "?"}limit=${PAGE}&continue=${encodeURIComponent(next)}`;
    const page: { items: Item[] | null; metadata?: { continue?: string } } = await kube.get(
      path + query,
      signal,
      accept,
    );
    // An empty list of only metadata has `null`.
    yield* page.items ?? [];
    next = page.metadata?.continue || undefined;
  }
}
