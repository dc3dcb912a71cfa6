// Which Kubernetes and etcd upgrades are allowed.
import { minorOf, type ProblemError, refusal } from "@quorate/sdk/internal";
import semver from "semver";
import type { ClusterRecord } from "../cluster/record.ts";

/**
 * Each minor of etcd, the least version that every member must run before it, and the minor of Kubernetes that brings
 * it. From etcd's "Avoiding Zombie Cluster Members When Upgrading to etcd v3.6" and "Upgrade etcd from v3.6 to v3.7".
 */
export const ETCD_MINORS = [
  { version: "3.6.0", after: "3.5.26", kubernetes: 34 },
  { version: "3.7.0", after: "3.6.11", kubernetes: 37 },
] as const;

/** From this minor, kubeadm gives every etcd the flags of 3.6. */
const WITHOUT_ETCD_3_5 = 36;

const PIN = "`kubeadm.clusterConfiguration.etcd.local.imageTag`";

/** `wanted` may lack its patch. */
export function whyNotUpgrade({ name, spec, roll }: ClusterRecord, wanted: string): ProblemError | undefined {
  const present = spec.kubernetes?.version;
  if (present === undefined || semver.gte(semver.valid(wanted) ?? `${wanted}.999`, present)) return undefined;
  return roll?.from
    ? refusal(
        "unfinished",
        `The upgrade of ${name} to ${present} is unfinished`,
        `Finish it with \`quorate upgrade ${name} --kubernetes-version ${present}\`.`,
      )
    : refusal(
        "downgrade",
        `${name} has Kubernetes ${present}, and cannot go back to ${wanted}`,
        "Kubernetes has no downgrade. If a file names the earlier version, correct that.",
      );
}

/** The version in an image's tag, such as 3.6.5 in `3.6.5-0`. */
export const etcdVersionOf = (tag: string | undefined): string | undefined =>
  semver.valid(tag?.match(/\d+\.\d+\.\d+/)?.[0]) ?? undefined;

/** The tags that have a version, newest first. */
export const newestFirst = (tags: readonly string[]): string[] =>
  tags.filter(etcdVersionOf).sort((a, b) => semver.rcompare(etcdVersionOf(a) ?? "", etcdVersionOf(b) ?? ""));

/** `running` are the members' versions. `wanted` is an image's tag, and passes if it has no version. */
function whyNotNext(running: readonly string[], wanted: string | undefined): ProblemError | undefined {
  const known = newestFirst(running).map(etcdVersionOf);
  const [next, newest, oldest] = [etcdVersionOf(wanted), known[0], known.at(-1)];
  if (!next || !oldest || !newest) return undefined;
  if (semver.minor(next) < semver.minor(newest) || semver.minor(next) > semver.minor(oldest) + 1)
    return refusal(
      "etcd-version",
      `etcd cannot go from ${semver.minor(next) < semver.minor(newest) ? newest : oldest} to ${next}`,
      `etcd upgrades one minor version at a time, and cannot be downgraded. Choose its image with ${PIN}.`,
    );
  const needed = ETCD_MINORS.find(({ version, after }) => semver.gte(next, version) && semver.lt(oldest, after))?.after;
  if (!needed) return undefined;
  return refusal(
    "etcd-version",
    `etcd cannot go from ${oldest} to ${next} until it has run ${needed} or a later patch`,
    `Use a bundle that holds such an image too, as \`quorate bundle create\` makes it, and leave ${PIN} unset. Or set that key to such a tag, and apply that first.`,
  );
}

function whyNotUnder(kubernetes: string | undefined, tag: string | undefined): ProblemError | undefined {
  const etcd = etcdVersionOf(tag);
  if (!etcd || !kubernetes || minorOf(kubernetes) < WITHOUT_ETCD_3_5 || semver.gte(etcd, "3.6.0")) return undefined;
  return refusal(
    "etcd-version",
    `Kubernetes ${kubernetes} cannot run etcd ${etcd}: its kubeadm gives etcd flags that need 3.6 or later`,
    `Remove ${PIN} if it is set, or use a bundle or a node image with a later etcd.`,
  );
}

/**
 * The tags that etcd takes in turn to reach `wanted` under this Kubernetes: that tag alone, or first the newest of those
 * `offered` that leads there. Throws if there is no way.
 */
export function etcdWay(
  kubernetes: string | undefined,
  running: readonly string[],
  wanted: string,
  offered: readonly string[] = [],
): [string, ...string[]] {
  const refused = whyNotNext(running, wanted);
  const step = refused && newestFirst(offered).find((tag) => !whyNotNext(running, tag) && !whyNotNext([tag], wanted));
  const fault = whyNotUnder(kubernetes, step ?? wanted) ?? (step ? undefined : refused);
  if (fault) throw fault;
  return step ? [step, wanted] : [wanted];
}
