import {
  type ClusterSummary,
  failure,
  formatDuration,
  LONGEST_TIMEOUT_MS,
  type Operation,
  ProblemError,
  problemOf,
  within,
} from "@quorate/sdk";
import { EXIT, QuorateCommand } from "../command.ts";
import type { Draft } from "../file/draft.ts";
import { tell } from "../render/terminal.ts";
import { attach } from "./attach.ts";
import { describeSuccess, failureOf, type MergedContext, stillRunning } from "./outcome.ts";

export interface Following {
  readonly detach?: boolean;
  readonly "no-switch-context"?: boolean;
  /** How long to watch. The operation's own limit is part of its request. */
  readonly watchMs?: number;
}

/** For `.catch`: gives the daemon's refusal the lines and columns of the file. */
export const explainedBy =
  (draft: Draft) =>
  (error: unknown): never => {
    throw new ProblemError(draft.explain(problemOf(error)));
  };

/** A command that starts an operation, or attaches to one. */
export abstract class OperationCommand extends QuorateCommand {
  protected async follow(started: Operation, how: Following): Promise<void> {
    if (how.detach) return this.print({ operation: started }, stillRunning(started));
    const operation = await this.watch(started, how.watchMs);
    if (operation.state === "running") return;

    const cluster = await this.summaryOf(operation.cluster);
    if (operation.state !== "succeeded")
      return this.fail(failureOf(operation, cluster?.id === operation.clusterId), { operation });
    if (cluster?.id !== operation.clusterId) return this.print({ operation }, `${operation.cluster} is deleted.`);
    const kubeconfig = await this.mergeOnce(cluster, !how["no-switch-context"]);
    this.print({ operation, cluster, kubeconfig }, describeSuccess(operation, cluster, kubeconfig));
  }

  protected async summaryOf(name: string): Promise<ClusterSummary | undefined> {
    const { clusters } = await (await this.daemon()).request("cluster.list", {});
    return clusters.find((cluster) => cluster.name === name);
  }

  private async watch(operation: Operation, watchMs: number | undefined): Promise<Operation> {
    const client = await this.daemon();
    const interrupted = new AbortController();
    const interrupt = (): void => interrupted.abort();
    process.once("SIGINT", interrupt);
    return within(watchMs ?? LONGEST_TIMEOUT_MS, interrupted.signal, (signal) =>
      attach(client, operation, signal).catch((error: unknown) => {
        if (!signal.aborted) throw error;
        if (!interrupted.signal.aborted)
          throw failure("timeout", `Still running after ${formatDuration(watchMs ?? 0)}`, stillRunning(operation));
        tell(`\nDetached. ${stillRunning(operation)}`);
        this.print({ operation }, "");
        process.exitCode = EXIT.interrupted;
        return operation;
      }),
    ).finally(() => process.off("SIGINT", interrupt));
  }

  /** Whichever command first sees the cluster Ready merges its context, and only that one switches to it. */
  private async mergeOnce({ name, id }: ClusterSummary, mayUse: boolean): Promise<MergedContext | undefined> {
    const { Merges } = await import("../kubeconfig/merges.ts");
    const merges = new Merges(this.home, name);
    const earlier = (await merges.list()).filter(({ clusterId }) => clusterId === id);
    if (earlier.some(({ path }) => path === merges.target)) return undefined;
    const { context, kubeconfig } = await (await this.daemon()).request("cluster.kubeconfig", { name });
    const current = mayUse && earlier.length === 0;
    const path = await merges.add(kubeconfig, current).catch((error: unknown) => {
      const { code, message, hint } = problemOf(error);
      throw failure(
        code,
        `${name} is running, but its context was not merged. ${message}`,
        `${hint} Then run \`quorate kubeconfig ${name} --merge\`.`,
      );
    });
    return { context, path, current };
  }
}
