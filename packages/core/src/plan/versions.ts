// Which Kubernetes and etcd upgrades are allowed.
import { minorOf, type ProblemError, refusal } from "@quorate/sdk/internal";
import semver from "semver";
import type { ClusterRecord } from "../cluster/record.ts";

/** From etcd's "Avoiding Zombie Cluster Members When Upgrading to etcd v3.6". */
const BEFORE_3_6 = "3.5.26";

/** `wanted` may lack its patch. */
export function whyNotUpgrade({ name, spec, roll }: ClusterRecord, wanted: string): ProblemError | undefined {
  const present = spec.kubernetes?.version;
  if (present === undefined || present === wanted) return undefined;
  const upgrade = (version: string): string => `\`quorate upgrade ${name} --kubernetes-version ${version}\``;
  if (roll?.from)
    return refusal(
      "unfinished",
      `The upgrade of ${name} to ${present} is unfinished`,
      `Finish it with ${upgrade(present)}.`,
    );
  if (semver.lt(semver.valid(wanted) ?? `${wanted}.999`, present))
    return refusal(
      "downgrade",
      `${name} has Kubernetes ${present}, and cannot go back to ${wanted}`,
      "Kubernetes has no downgrade. If a file names the earlier version, correct that.",
    );
  if (minorOf(wanted) <= minorOf(present) + 1) return undefined;
  return refusal(
    "skipped-minor",
    `${name} has Kubernetes ${present}, and ${wanted} would skip a minor version`,
    `Upgrade one minor version at a time, beginning with ${upgrade(`v1.${minorOf(present) + 1}.PATCH`)}.`,
  );
}

/** `running` are the members' versions. `wanted` is an image tag or file name, and passes if it has no version. */
export function whyNotEtcd(running: readonly string[], wanted: string | undefined): ProblemError | undefined {
  const next = semver.valid(wanted?.match(/\d+\.\d+\.\d+/)?.[0]);
  const known = semver.sort(running.filter((version) => semver.valid(version)));
  const [oldest, newest] = [known[0], known.at(-1)];
  if (!next || !oldest || !newest) return undefined;
  const pin = "`kubeadm.clusterConfiguration.etcd.local.imageTag`";
  if (semver.minor(next) < semver.minor(newest) || semver.minor(next) > semver.minor(oldest) + 1)
    return refusal(
      "etcd-version",
      `etcd cannot go from ${semver.minor(next) < semver.minor(newest) ? newest : oldest} to ${next}`,
      `etcd upgrades one minor version at a time, and cannot be downgraded. Choose its image with ${pin}.`,
    );
  if (semver.gte(oldest, BEFORE_3_6) || semver.lt(next, "3.6.0")) return undefined;
  return refusal(
    "etcd-version",
    `This would take etcd from ${oldest} to ${next}, and members that were removed could come back. It must run ${BEFORE_3_6} or a later patch first`,
    `Set ${pin} to ${BEFORE_3_6}-0, and apply that at the present Kubernetes version. Then apply the new version without that key.`,
  );
}
