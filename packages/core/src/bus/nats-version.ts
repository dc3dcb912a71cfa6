// Which releases of nats-server keep the bus's permissions.
import semver from "semver";

/**
 * The least patch of each minor, from advisories.nats.io. Before 2.10.27, any account can destroy another's streams
 * (CVE-2025-30215). Before the other two, a trace message reaches subjects that its sender may not use (CVE-2026-33249).
 */
const LEAST = ["2.10.27", "2.11.15", "2.12.6"] as const;

/** Worded to follow a colon. `reported` is the server's own text, such as "nats-server: v2.12.6". */
export function whyNotNats(reported: string): string | undefined {
  const version = semver.coerce(reported) ?? "0.0.0";
  const least = LEAST.find((each) => semver.satisfies(version, `~${semver.major(each)}.${semver.minor(each)}`));
  const needed = least ?? LEAST[0];
  if (semver.gte(version, needed)) return undefined;
  return `it is "${reported.trim()}", ${least ? "which has a security flaw, " : ""}and ${needed} or later is needed`;
}
