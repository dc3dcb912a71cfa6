// Checks an upgrade's whole route before any machine is touched, and describes it.
import { type Call, minorOf, ProblemError, problemOf } from "@quorate/sdk/internal";
import pLimit from "p-limit";
import type { Observation } from "../../cluster/observation.ts";
import type { ClusterRecord, Leg } from "../../cluster/record.ts";
import { isNew, nodesIn } from "../../cluster/record-access.ts";
import { atLeg } from "../../cluster/rollout.ts";
import { type Bundle, type Bundles, readBundle } from "../../node/bundles.ts";
import { readHostFacts } from "../../node/host-facts.ts";
import { bundleFor } from "../../node/install.ts";
import { assertWhole, etcdTagsIn } from "../../node/offered-bundles.ts";
import { assertBundleFits } from "../../node/preflight.ts";
import { hasOwnRuntime } from "../../node/upgrade.ts";
import { ETCD_MINORS, etcdVersionOf, etcdWay, newestFirst } from "../../plan/versions.ts";
import { MACHINES_AT_ONCE, type Session } from "../../session/session.ts";

const pinnedEtcd = ({ spec }: ClusterRecord): string | undefined =>
  spec.kubeadm?.clusterConfiguration?.etcd?.local?.imageTag;

const runningEtcd = ({ nodes }: Observation): string[] =>
  [...nodes.values()].flatMap(({ etcd }) => etcd?.report?.version ?? []);

/** Checks the tag that the spec gives etcd. Every image is checked again once a server has it. */
export function assertEtcdUpgradable(record: ClusterRecord, observed: Observation): void {
  const pinned = pinnedEtcd(record);
  if (pinned && (record.roll?.unsurveyed || isNew(record)))
    etcdWay(record.spec.kubernetes?.version, runningEtcd(observed), pinned);
}

/** For a bundle that has yet to be downloaded: the least versions of etcd that it holds. */
function officialTags({ version }: Leg): string[] {
  const etcd = ETCD_MINORS.findLast(({ kubernetes }) => kubernetes <= minorOf(version));
  return etcd ? [etcd.version, etcd.after] : [];
}

/** Follows etcd along the route, and throws where it has no way on. Says for each leg what etcd does. */
export function etcdAlong(
  record: ClusterRecord,
  members: readonly string[],
  legs: readonly (readonly [Leg, Bundle | undefined])[],
): { said?: string; hasStep?: boolean }[] {
  const pinned = pinnedEtcd(record);
  let running = members;
  return legs.map(([leg, bundle]) => {
    const tags = pinned ? [pinned] : newestFirst(bundle ? etcdTagsIn(bundle) : officialTags(leg));
    const [own] = tags;
    if (!own || record.spec.etcd?.external) return {};
    const way = etcdWay(leg.version, running, own, tags);
    const named = (tag: string) => etcdVersionOf(tag)?.replace(/\.\d+$/, bundle || pinned ? "$&" : "");
    const stays = running.every((version) => named(version) === named(own));
    running = [own];
    const through = way.length > 1 ? `, through ${bundle ? "" : "a later "}${named(way[0])}` : "";
    return stays ? {} : { said: ` etcd goes to ${named(own)}${through}.`, hasStep: way.length > 1 };
  });
}

/** The plan's findings, and whether the route takes more than one rollout. It downloads nothing. */
export async function describeRoute(record: ClusterRecord, observed: Observation, route: readonly Leg[]) {
  const legs: [Leg, Bundle | undefined][] = [];
  for (const leg of route) {
    await assertBundleFits(atLeg(record, leg));
    legs.push([leg, leg.bundle ? await readBundle(leg.bundle) : undefined]);
  }
  const etcd = etcdAlong(record, runningEtcd(observed), legs);
  const takesRuntime = route.length > 0 && nodesIn(record).some((node) => hasOwnRuntime(record, node));
  const findings = [
    ...route.map(({ version, bundle }, index) => {
      const place = route.length > 1 ? `Upgrade ${index + 1} of ${route.length}: ` : "";
      return `${place}${version} ${bundle ? `comes from ${bundle}` : "is downloaded"}.${etcd[index]?.said ?? ""}`;
    }),
    ...(takesRuntime ? ["containerd, runc and the CNI plugins are upgraded where a bundle has later ones."] : []),
  ];
  return { findings, isLonger: route.length > 1 || etcd.some(({ hasStep }) => hasStep) };
}

/** In an air gap, the cause is a bundle that the user has not brought. */
function withHint(error: unknown, { version, bundle }: Leg): never {
  const problem = problemOf(error);
  if (bundle || problem.code === "cancelled") throw error;
  const hint = `The upgrade needs a bundle of ${version}. One that you have can be named with --bundle, or lie beside the last one.`;
  throw new ProblemError({ ...problem, hint: [problem.hint, hint].filter(Boolean).join("\n") });
}

/** Downloads the bundles that are not at hand, and checks that each is whole, fits every node, and has etcd's steps. */
export async function checkRoute(
  session: Session,
  observed: Observation,
  route: readonly Leg[],
  bundles: Bundles,
  call: Call,
): Promise<void> {
  const { record } = session;
  const nodes = nodesIn(record).filter(({ name, leaving }) => session.isRunning(name) && !leaving);
  const hosts = await pLimit(MACHINES_AT_ONCE).map(nodes, (node) => readHostFacts(session, node, call));
  const legs: [Leg, Bundle | undefined][] = [];
  for (const leg of route) {
    call.progress(`checking the bundle of ${leg.version}`);
    const fitting = await session
      .drafting(atLeg(record, leg), (at) => Promise.all(hosts.map((host) => bundleFor(at, host, bundles, call))))
      .catch((error: unknown) => withHint(error, leg));
    for (const bundle of new Map(fitting.map((each) => [each.path, each])).values())
      await assertWhole(bundle, call.signal);
    legs.push([leg, fitting[0]]);
  }
  etcdAlong(record, runningEtcd(observed), legs);
}
