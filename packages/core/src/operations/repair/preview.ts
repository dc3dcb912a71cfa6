import { type Call, type RequestOf, refusal } from "@quorate/sdk/internal";
import { assertUnprotected } from "../../cluster/guards.ts";
import { nodeNamed, nodesBeingRemoved, withRemovalCommitted } from "../../cluster/membership.ts";
import { type Observation, unmanagedMembers } from "../../cluster/observation.ts";
import { describeMember, hexId } from "../../cluster/quorum.ts";
import type { ClusterRecord } from "../../cluster/record.ts";
import { nodesLost, nodesToDestroy, nodesToWipe, podsLost, volumesLost } from "../../engine/losses.ts";
import type { ClusterView, Preview } from "../../engine/operation-type.ts";
import { observeAfterElection } from "../../observe/planning.ts";
import { plan } from "../../plan/plan.ts";
import { planEtcdCleanup, planRestarts, type Repair, repairOf, STILL_BROKEN } from "../../plan/repair.ts";
import type { Session } from "../../session/session.ts";

type Request = RequestOf<"repair.plan">;

export interface Repairing {
  /** The nodes that the repair may replace, if it still finds them broken. Absent once it has decided. */
  readonly broken: readonly string[];
  /** The nodes that the user has told it to replace. */
  readonly replace?: readonly string[];
  /** The ids of the etcd members that it removes. */
  readonly members: readonly string[];
}

/** If a restart may be enough, that is tried first, before the user is asked to agree to a replacement. */
function chooseRepair(
  record: ClusterRecord,
  observed: Observation,
  request: Request,
  options: Omit<Parameters<typeof repairOf>[2], "only">,
): Repair {
  const harmless = repairOf(record, observed, { ...options, only: [] });
  const agreed = request.confirm !== undefined && request.digest === undefined;
  const tried = record.operation.error?.code === STILL_BROKEN;
  const mayHelp = harmless.unhealthy.length === 0 && harmless.spared.every(({ kind }) => kind === "failing");
  return mayHelp && !agreed && !tried ? harmless : repairOf(record, observed, { ...options, only: request.only });
}

/** With `protect`, a running machine that holds volumes is not replaced. Its services are still started. */
async function sparingVolumes(session: Session, observed: Observation, repair: Repair, call: Call): Promise<Repair> {
  const { record } = session;
  const holding = repair.unhealthy.filter(({ node }) => record.spec.protect && session.isRunning(node.name));
  const names = holding.map(({ node }) => node.name);
  const volumes = await volumesLost(session, observed, names, call);
  if (volumes.length === 0) return repair;
  if (record.operation.error?.code === STILL_BROKEN || holding.some(({ kind }) => kind !== "failing"))
    assertUnprotected(record, `, and this would lose ${volumes.join(", ")}`);
  const unhealthy = repair.unhealthy.filter((each) => !holding.includes(each));
  return { ...repair, unhealthy, spared: [...repair.spared, ...holding] };
}

function findingsOn(session: Session, observed: Observation, repair: Repair): string[] {
  return [
    ...repair.stopped.map(({ name }) => `${name} is stopped, and is started.`),
    ...repair.spared
      .filter(({ kind }) => kind === "failing")
      .map(
        ({ node, why }) => `${node.name}'s services are started, and it is replaced only if you then agree: ${why}.`,
      ),
    ...repair.unhealthy.map(
      ({ node, why, kind }) => `${node.name} is replaced${kind === "lost" ? "" : " unless it comes back"}: ${why}.`,
    ),
    ...nodesToWipe(session).map((name) => `${name} was given up and answers again, so it is wiped and joins.`),
    ...repair.alarms.map((alarm) => `etcd has the alarm ${alarm}.`),
    ...unmanagedMembers(observed)
      .filter((member) => !repair.staleMembers.includes(member))
      .map(
        (member) =>
          `Quorate did not add the etcd member ${describeMember(member)}, and leaves it. To remove it, add --remove-member ${hexId(member)}.`,
      ),
  ];
}

export async function previewRepair({ session, call }: ClusterView, request: Request): Promise<Preview<Repairing>> {
  const { record } = session;
  const replace = request.replace?.map((name) => nodeNamed(record, name));
  const asked = request.removeMembers?.map((id) => id.replace(/^0+(?=.)/, "")) ?? [];
  const halfRemoved = nodesToDestroy(record);
  const unasked = halfRemoved.filter((name) => request.only && !request.only.includes(name));
  if (unasked.length > 0)
    throw refusal(
      "unfinished",
      `An earlier operation has half removed ${unasked.join(", ")}, and this repair may not finish that`,
      `Finish it with \`quorate repair ${record.name}\`.`,
    );
  const observed = await observeAfterElection(session, call);
  const chosen = chooseRepair(record, observed, request, { replace, members: asked });
  const repair = await sparingVolumes(session, observed, chosen, call);
  const members = repair.staleMembers.map(hexId);
  const unknown = asked.find((id) => !members.includes(id));
  if (unknown)
    throw refusal("unknown-member", `etcd has no member ${unknown}`, `See \`quorate status ${record.name}\`.`);

  const broken = repair.unhealthy.map(({ node }) => node.name);
  const first = [...planRestarts(repair), ...planEtcdCleanup(repair)];
  const unsure = first.length > 0 || repair.failing.length > 0;
  const rest =
    unsure || request.only
      ? undefined
      : plan(withRemovalCommitted(record, broken), observed, (await session.sources(call)).digests);
  const leave = [...broken, ...halfRemoved];
  const returned = await volumesLost(session, observed, nodesToWipe(session), call);
  if (returned.length > 0) assertUnprotected(record, `, and this would lose ${returned.join(", ")}`);
  return {
    findings: findingsOn(session, observed, repair),
    losses: [
      broken.length > 0 && `This replaces ${broken.join(", ")}, with all the data there`,
      nodesLost(record, halfRemoved),
      members.length > 0 && `This removes ${repair.staleMembers.map(describeMember).join(", ")} from etcd`,
      await podsLost(session, observed, { steps: [], leave }, call),
    ],
    steps: rest ? [...rest.steps, ...rest.later] : first,
    partial: rest?.partial ?? true,
    removes: [...new Set([...broken, ...nodesBeingRemoved(record)])],
    lostVolumes: [...(await volumesLost(session, observed, leave, call)), ...returned],
    intent: { broken, replace, members },
  };
}
