import { type Call, type Problem, ProblemError, problem, within } from "@quorate/sdk/internal";
import { assertAddonsFit } from "../../addons/checks.ts";
import { nodesBeingRemoved, rejoinsOnSameHost, withoutNodes } from "../../cluster/membership.ts";
import type { Observation } from "../../cluster/observation.ts";
import type { ClusterRecord } from "../../cluster/record.ts";
import { isNew, nodesIn } from "../../cluster/record-access.ts";
import { assertPortFree } from "../../endpoint/endpoint.ts";
import { assertPortsAvailable } from "../../endpoint/ports.ts";
import type { Job } from "../../engine/job.ts";
import type { Bundles } from "../../node/bundles.ts";
import type { HostFacts } from "../../node/host-facts.ts";
import { checkBundle, checkHosts } from "../../node/preflight.ts";
import { assertCanRejoin, assertHaveAddresses } from "../../node/rejoin.ts";
import type { Session } from "../../session/session.ts";
import { readUserCAs } from "../../session/sources.ts";
import { assertEtcdUpgradable } from "./route.ts";
import { assertUnattended } from "./unattended.ts";
import { assertDriverRunsNone, assertHostsRunNone } from "./unrecorded.ts";

/** The check may download an image or a bundle. */
const CHECK_WITHIN_MS = 60 * 60_000;

interface PreflightOptions {
  /** Absent in a dry run, which downloads nothing. */
  readonly bundles?: Bundles;
  readonly checksPorts?: boolean;
  warn(message: string): void;
}

function together(problems: readonly Problem[]): Problem | undefined {
  // Hosts behind one jump host all report its fault, so drop the duplicates.
  const distinct = [...new Map(problems.map((each) => [each.message, each])).values()];
  if (distinct.length < 2) return distinct[0];
  const findings = distinct.map(({ code, message, hint }) => ({ code, message, hint }));
  return { ...problem("preflight", `Preflight found ${findings.length} problems`), findings };
}

/** Throws every reason why the cluster cannot get its new machines or its next version. Changes nothing. */
export async function preflight(
  session: Session,
  observed: Observation,
  { bundles, warn, checksPorts }: PreflightOptions,
  call: Call,
): Promise<void> {
  const { record } = session;
  const { nodes } = observed;
  await assertDriverRunsNone(session, call);
  if (isNew(record) && record.spec.api?.port) await assertPortFree(record.spec.api.port);
  if (checksPorts) await assertPortsAvailable(record);
  if (!record.authorities) await readUserCAs(record.spec);
  assertEtcdUpgradable(record, observed);
  const removed = nodesBeingRemoved(record);
  const next = withoutNodes(record, removed);
  // A host that is replaced in place would fail the checks of a new host until it is wiped, so it has its own.
  const inPlace = nodesIn(record).filter((node) => rejoinsOnSameHost(record, node) && nodes.get(node.name)?.machine);
  assertHaveAddresses(inPlace, observed);
  await assertCanRejoin(session, inPlace, call);
  const final = { ...next, nodes: next.nodes.filter(({ name }) => !inPlace.some((node) => node.name === name)) };
  if (final.nodes.every(({ name }) => nodes.get(name)?.machine && !removed.includes(name))) return;

  const future = removed.length > 0 ? session.withRecord(final) : session;
  const joined = new Set(
    [...nodes].filter(([name, { facts }]) => facts?.marks.joined && !removed.includes(name)).map(([name]) => name),
  );
  const check = async (signal: AbortSignal): Promise<Problem[]> => {
    const found = await future.fleet.check({ ...call, signal });
    const inspect = (hosts: readonly HostFacts[]): Promise<void> =>
      assertHostsRunNone(future, hosts, { ...call, signal });
    if (record.borrowed) return checkHosts(future, { bundles, joined, found, inspect, warn }, { ...call, signal });
    return record.bare ? [...found, ...(await checkBundle(record))] : found;
  };
  const found = together(
    await within(CHECK_WITHIN_MS, call.signal, check).finally(() => future === session || future.close()),
  );
  if (found) throw new ProblemError(found);
}

/** Runs preflight on a draft before it is accepted. With `takesFile`, it also checks ports and policies. */
export const checkDraft = (job: Job, draft: ClusterRecord, observed: Observation, takesFile = false): Promise<void> =>
  job.session.drafting(draft, async (session) => {
    const options = { bundles: job.services.bundles, warn: job.warn, checksPorts: takesFile };
    if (draft.spec.addons !== job.record.spec.addons || isNew(draft))
      await assertAddonsFit(session, observed, job.call);
    await job.paced(() => preflight(session, observed, options, job.call));
    // Only then: a repair with a typed password must not be refused because a policy could not run unattended.
    if (takesFile) await assertUnattended(session, job.call);
  });
