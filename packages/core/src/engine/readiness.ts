// Whether a cluster is fit for an operation, and waiting until it is Ready again.
import { type Call, type ProblemError, refusal, waitFor } from "@quorate/sdk/internal";
import { isHealthyPhase, observedPhase, statusOf } from "../cluster/health.ts";
import type { Observation } from "../cluster/observation.ts";
import { type ClusterNode, type ClusterRecord, nodesIn } from "../cluster/record.ts";
import { excusedIn } from "../observe/baseline.ts";
import { observe } from "../observe/observe.ts";
import type { Session } from "../session/session.ts";
import { type Job, runSteps } from "./job.ts";
import { seenNow } from "./seen.ts";

export function assertBuilt({ name, stage }: ClusterRecord): void {
  const hint = `Carry on with \`quorate apply ${name}\`, or remove it with \`quorate delete ${name}\`.`;
  if (stage !== "built") throw refusal("not-ready", `${name} has never been Ready`, hint);
}

export function assertStarted({ name, stopped }: ClusterRecord): void {
  if (stopped) throw refusal("stopped", `${name} is stopped`, `Start it with \`quorate start ${name}\`.`);
}

/** A node that is half joined or half gone would be waited for in vain. */
export const isSettled = ({ name, leaving }: ClusterNode, { nodes }: Observation): boolean =>
  !leaving && nodes.get(name)?.facts?.marks.joined !== undefined;

export function unfinished(record: ClusterRecord, observed: Observation): ProblemError | undefined {
  const node = nodesIn(record).find((each) => !isSettled(each, observed));
  if (!node) return undefined;
  const leaves = node.leaving && !node.leaving.parked;
  const hint = `Finish that with \`quorate ${node.leaving?.parked ? "repair" : "apply"} ${record.name}\`.`;
  return refusal("unfinished", `${node.name} has yet to ${leaves ? "leave" : "join"}`, hint);
}

/** Why the cluster is not Ready, if it is not. */
export function faultsOf(record: ClusterRecord, observed: Observation): string | undefined {
  const phase = observedPhase(record, observed);
  if (isHealthyPhase(phase)) return undefined;
  return statusOf(record, observed).problems.join("; ") || `it is ${phase}`;
}

export function awaitHealth(session: Session, call: Call): Promise<Observation> {
  const probe = async (): Promise<Observation> => {
    const observed = await observe(session, "health", call);
    const excused =
      observed.dns?.ok === false
        ? await excusedIn(session.record, await session.anyKube(call.signal), call.signal)
        : [];
    const why = faultsOf(session.record, excused.includes("DNS") ? { ...observed, dns: undefined } : observed);
    if (why) throw new Error(why);
    return observed;
  };
  return waitFor(`${session.record.name} to be Ready`, call, probe, { everyMs: 500 * session.timeoutScale });
}

/** The last step. It notes the phase for `list`, and for the client's last line. */
export function awaitReady(job: Job): Promise<void> {
  const { session } = job;
  return runSteps(job, [{ id: "await the cluster", title: "await the cluster", after: [] }], async (_step, call) => {
    const observed = await awaitHealth(session, call);
    const seen = seenNow(session.record, observed);
    await session.save((record) => ({ ...record, seen, excused: undefined }));
    if (observed.dns?.ok === false) {
      const message = `Cluster DNS does not work, and was not waited for: ${observed.dns.message}. See \`quorate status ${session.record.name}\`.`;
      job.report({ type: "operation.warning", message });
    }
  });
}
