import {
  type ClusterStatus,
  type ClusterSummary,
  type Command,
  contextName,
  type ExecResult,
  patienceOf,
  problemOf,
  type ReplyOf,
  refusal,
  within,
} from "@quorate/sdk/internal";
import { localEndpoint, urlOf } from "../cluster/addresses.ts";
import { statusOf, summaryOf, unknownStatus } from "../cluster/health.ts";
import { nodesIn } from "../cluster/record.ts";
import { silent } from "../machine/session.ts";
import { kubeconfig } from "../pki/kubeconfig.ts";
import type { Store } from "../store/store.ts";
import type { Sessions } from "./drivers.ts";
import { observe } from "./observe.ts";

const STATUS_WITHIN_MS = 45_000;

/** The requests that only look at a cluster, or reach into it. */
export class Queries {
  constructor(
    private readonly store: Store,
    private readonly sessions: Sessions,
  ) {}

  list(): ClusterSummary[] {
    return this.store.list().map(summaryOf);
  }

  async status(name: string): Promise<ClusterStatus> {
    const record = this.store.get(name);
    const session = await this.sessions.open(record);
    const status = await within(STATUS_WITHIN_MS * patienceOf(record.spec), undefined, (signal) =>
      observe(session, "health", silent(signal)),
    )
      .then(
        (observed) => statusOf(record, observed),
        (error: unknown) => unknownStatus(record, problemOf(error)),
      )
      .finally(() => session.close());
    const seen = { phase: status.phase, at: new Date().toISOString() };
    if (record.operation.state !== "running" && !status.paused) {
      // For `list`. It is no loss if the cluster has gone meanwhile, or the disk is full.
      await this.store
        .update(name, (latest) => (latest.operation.id === record.operation.id ? { ...latest, seen } : latest))
        .catch(() => undefined);
    }
    return { ...status, observedAt: seen.at };
  }

  kubeconfig(name: string): ReplyOf<"cluster.kubeconfig"> {
    const record = this.store.get(name);
    const endpoint = localEndpoint(record);
    if (!endpoint || !record.authorities)
      throw refusal("not-ready", `${name} has no API yet`, `See \`quorate status ${name}\`.`);
    const { cluster, admin } = record.authorities;
    const context = contextName(name);
    return {
      context,
      kubeconfig: kubeconfig({
        cluster: context,
        clusterId: record.id,
        user: context,
        context,
        server: urlOf(endpoint),
        authority: cluster.cert,
        credential: admin,
      }),
    };
  }

  /** Checks the names at once, and gives the means to run a command. `server-1` is short for `NAME-server-1`. */
  async machine(name: string, node: string): Promise<(command: Command, signal: AbortSignal) => Promise<ExecResult>> {
    const record = this.store.get(name);
    const names = nodesIn(record).map((known) => known.name);
    const machine = [node, `${name}-${node}`].find((candidate) => names.includes(candidate));
    if (!machine) {
      const listed = `${names.slice(0, 12).join(", ")}${names.length > 12 ? ", ..." : ""}`;
      throw refusal(
        "unknown-node",
        `${name} has no node ${node}`,
        names.length > 0 ? `Its nodes are ${listed}.` : undefined,
      );
    }
    const { fleet } = await this.sessions.open(record);
    return (command, signal) => fleet.exec(machine, command, silent(signal));
  }
}
