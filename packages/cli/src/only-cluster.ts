import { firstFew, type ReplyOf, refusal } from "@quorate/sdk/internal";

const MOST_NAMED = 10;

/** An unreadable record counts as a cluster, since it may be the one that the user means. */
export const onlyClusterIn = ({ clusters, unreadable }: ReplyOf<"cluster.list">): string | undefined =>
  clusters.length === 1 && unreadable.length === 0 ? clusters[0]?.name : undefined;

/** The cluster to use when a command is given no name. */
export function impliedCluster(listed: ReplyOf<"cluster.list">, command: string): string {
  const only = onlyClusterIn(listed);
  if (only !== undefined) return only;
  const names = listed.clusters.map(({ name }) => name);
  if (listed.unreadable.length > 0)
    throw refusal("usage", "Name a cluster, since not every record can be read", "See `quorate list`.");
  if (names.length === 0) throw refusal("not-found", "There are no clusters", "Try: quorate create demo --servers 3");
  throw refusal(
    "usage",
    `There are ${names.length} clusters: ${firstFew(names, MOST_NAMED)}`,
    `Name one, as in \`quorate ${command} ${names[0]}\`.`,
  );
}
