import {
  failure,
  formatDuration,
  LONGEST_TIMEOUT_MS,
  MOST_TIMEOUT_SCALE,
  type Operation,
  problemOf,
  sha256,
  within,
} from "@quorate/sdk/internal";
import { Merges } from "@quorate/sdk/kubeconfig";
import { EXIT, QuorateCommand } from "../command.ts";
import type { Draft } from "../file/draft.ts";
import { describeDrill } from "../render/drill.ts";
import { nounOf } from "../render/lines.ts";
import { describeChanges } from "../render/plan.ts";
import { joined, tell } from "../render/terminal.ts";
import { attach } from "./attach.ts";
import { describeSuccess, failureOf, type MergedContext, stillRunning } from "./outcome.ts";

/** Only a backstop: the daemon may observe the cluster before it answers, and applies its own timeout. */
export const ANSWER_WITHIN_MS = MOST_TIMEOUT_SCALE * 5 * 60_000;

export interface FollowOptions {
  readonly detach?: boolean;
  readonly "no-switch-context"?: boolean;
  readonly "no-merge"?: boolean;
  /** The file that the request was made from. */
  readonly draft?: Draft;
  /** How long the CLI waits. The operation's own timeout is in its request. */
  readonly watchMs?: number;
  /** Ctrl-C cancels the operation, and only a second one detaches. */
  readonly cancels?: boolean;
}

/** Sends the request that starts an operation, or finds one. */
type Start = () => Promise<{ operation: Operation }>;

/** A command that starts an operation, or attaches to one. */
export abstract class OperationCommand extends QuorateCommand {
  private cancelled = false;

  protected async perform(name: string, start: Start, how: FollowOptions): Promise<void> {
    const ended = await this.follow(name, start, how);
    if (ended) await this.conclude(ended, how);
  }

  /** Starts the operation and waits for its end, prompting for any secret that it needs. Undefined if detached. */
  protected async follow(name: string, start: Start, how: FollowOptions): Promise<Operation | undefined> {
    const credentials = await this.credentials(name);
    let { operation } = await credentials.using(start);
    if (how.detach) {
      this.print({ operation }, joined("\n\n", describeChanges(operation.changes ?? []), stillRunning(operation)));
      return undefined;
    }
    for (;;) {
      const seen = await this.watch(operation, how);
      if (!seen || !(await credentials.provide(seen.paused ?? (seen.state === "refused" ? seen.error : undefined))))
        return seen;
      operation = seen.paused ? seen : (await credentials.using(start)).operation;
    }
  }

  protected async conclude(operation: Operation, how: FollowOptions): Promise<void> {
    const { paused, cluster: name } = operation;
    if (paused)
      return this.fail(
        {
          ...paused,
          hint: `${paused.hint}\nThe ${nounOf(operation.kind)} is paused. Resume it with \`quorate wait ${name}\`, which prompts for what is missing or reads it from the environment.`,
        },
        { operation },
      );
    const cluster = await this.summaryOf(operation.cluster);
    if (operation.drill) this.printText(describeDrill(operation.drill));
    if (operation.state !== "succeeded") {
      // The user needs kubectl to see why a chart has failed.
      if (operation.error?.code === "chart-failed" && cluster?.id === operation.clusterId)
        await this.mergeOnce(operation, how).catch(() => undefined);
      this.fail(failureOf(operation, cluster?.id === operation.clusterId), { operation });
      if (this.cancelled) process.exitCode = EXIT.interrupted;
      return;
    }
    if (cluster?.id !== operation.clusterId) return this.print({ operation }, `${operation.cluster} is deleted.`);
    const kubeconfig = await this.mergeOnce(operation, how);
    this.print({ operation, cluster, kubeconfig }, describeSuccess(operation, cluster, kubeconfig));
  }

  private async watch(operation: Operation, { watchMs, cancels }: FollowOptions): Promise<Operation | undefined> {
    const client = await this.daemon();
    const interrupted = new AbortController();
    const interrupt = (): void => (cancels && !this.cancelled ? this.cancel(operation) : interrupted.abort());
    process.on("SIGINT", interrupt);
    return within(watchMs ?? LONGEST_TIMEOUT_MS, interrupted.signal, (signal) =>
      attach(client, operation, signal).catch((error: unknown) => {
        if (!signal.aborted) throw error;
        if (!interrupted.signal.aborted)
          throw failure("timeout", `Still running after ${formatDuration(watchMs ?? 0)}`, stillRunning(operation));
        tell(`\nDetached. ${stillRunning(operation)}`);
        this.print({ operation }, "");
        process.exitCode = EXIT.interrupted;
        return undefined;
      }),
    ).finally(() => process.off("SIGINT", interrupt));
  }

  private cancel({ id, kind }: Operation): void {
    this.cancelled = true;
    tell(`\nCancelling the ${kind}, which brings the server back. Press Ctrl-C again to exit without waiting.`);
    // A failure is ignored, since the operation's outcome is reported anyway.
    this.request("operation.cancel", { id }).catch(() => undefined);
  }

  /** Merges the kubeconfig if it is new or has changed. Only a cluster's first merge switches the current context. */
  private async mergeOnce(
    { kind, cluster: name, clusterId: id }: Operation,
    how: FollowOptions,
  ): Promise<MergedContext | undefined> {
    if (kind === "stop" || how["no-merge"]) return undefined;
    const merges = new Merges(this.home, name);
    const earlier = (await merges.list()).filter(({ clusterId }) => clusterId === id);
    const reply = await this.request("cluster.kubeconfig", { name }).catch((error: unknown) =>
      problemOf(error).code === "forbidden" ? undefined : Promise.reject(error),
    );
    if (!reply) return undefined;
    const { context, kubeconfig } = reply;
    if (earlier.some(({ path, digest }) => path === merges.target && digest === sha256(kubeconfig))) return undefined;
    const current = !how["no-switch-context"] && !how.draft?.file?.keepsContext && earlier.length === 0;
    const path = await merges.add(kubeconfig, current).catch((error: unknown) => {
      const { code, message, hint } = problemOf(error);
      throw failure(
        code,
        `${name} is running, but its context was not merged. ${message}`,
        `${hint ?? "Fix that error."} Then run \`quorate kubeconfig ${name} --merge\`.`,
      );
    });
    return { context, path, current };
  }
}
