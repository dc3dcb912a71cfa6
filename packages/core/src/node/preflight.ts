import { type Call, type Problem, ProblemError, problemOf } from "@quorate/sdk/internal";
import type { ClusterRecord } from "../cluster/record.ts";
import { nodesIn } from "../cluster/record-access.ts";
import { checkExternalEtcd } from "../observe/external-etcd.ts";
import type { Session } from "../session/session.ts";
import { type Bundles, readBundle } from "./bundles.ts";
import { connectivityProblems } from "./connectivity.ts";
import { architectureProblems, bundleProblems, hostProblems } from "./host-checks.ts";
import { architectureOf, type HostFacts, readHostFacts } from "./host-facts.ts";
import { subnetOf } from "./network-checks.ts";

interface HostCheckOptions {
  /** Absent in a dry run, which downloads nothing and checks only a bundle that the spec names. */
  readonly bundles: Bundles | undefined;
  /** The nodes that have joined. */
  readonly joined: ReadonlySet<string>;
  /** The problems that the driver's own preflight found. */
  readonly found: readonly Problem[];
  /** Runs first, and throws if the new hosts have a fault that makes the other checks pointless. */
  inspect(hosts: readonly HostFacts[]): Promise<void>;
  warn(message: string): void;
}

const caught = (work: Promise<unknown>): Promise<Problem[]> =>
  work.then(
    () => [],
    (error: unknown) => [problemOf(error)],
  );

/** Checks the bundle that the spec names. An official one can be chosen only once the architecture is known. */
export async function checkBundle(record: ClusterRecord): Promise<Problem[]> {
  const path = record.spec.kubernetes?.bundle;
  if (!path) return [];
  return readBundle(path).then(
    (bundle) => [...bundleProblems(bundle, record)],
    (error: unknown) => [problemOf(error)],
  );
}

export async function assertBundleFits(record: ClusterRecord): Promise<void> {
  const [fault] = await checkBundle(record);
  if (fault) throw new ProblemError({ ...fault, refused: true });
}

/** Checks every reachable host without changing it, and returns all problems at once. */
export async function checkHosts(
  session: Session,
  { bundles, joined, found, inspect, warn }: HostCheckOptions,
  call: Call,
): Promise<Problem[]> {
  const { record } = session;
  await session.listMachines(call);
  const answering = nodesIn(record).filter(({ name }) => session.unclaimed.has(name) || session.isRunning(name));
  const hosts = await Promise.all(answering.map((node) => readHostFacts(session, node, call)));
  const fresh = hosts.filter(({ isNew }) => isNew);
  await inspect(fresh);
  for (const { node, facts } of fresh)
    if (facts("swap").length > 0) warn(`${node.name} has swap on. It stays on, and pods do not use it.`);

  const canProbe = (host: HostFacts): boolean => host.facts("lacks").length === 0 && subnetOf(host) !== undefined;
  const distinct = hosts.filter(
    (host, index) => canProbe(host) && hosts.findIndex(({ address }) => address === host.address) === index,
  );
  const servers = record.spec.etcd?.external ? fresh.filter(({ node }) => node.role === "server") : [];
  const problems = [
    ...found,
    ...hostProblems(hosts, record),
    ...(await connectivityProblems(session, distinct, joined, call)),
    ...(await Promise.all(servers.map(({ node }) => caught(checkExternalEtcd(session, node.name, call))))).flat(),
  ];

  // Download a bundle only if nothing else is wrong, so that a refusal comes quickly.
  const named = record.spec.kubernetes?.bundle;
  for (const host of problems.length === 0 || named ? fresh.filter(({ rejoins }) => !rejoins) : []) {
    const arch = architectureOf(host.facts("machine")[0]);
    const reading = arch && (named ? readBundle(named) : bundles?.for(record.spec, arch, call));
    const checked = reading?.then((bundle) =>
      problems.push(...architectureProblems(bundle, host), ...bundleProblems(bundle, record)),
    );
    const failed = checked ? await caught(checked) : [];
    if (failed.length > 0) return [...problems, ...failed];
  }
  return problems;
}
