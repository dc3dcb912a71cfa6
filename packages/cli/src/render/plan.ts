// Renders a plan: each changed key, then what is lost, then the steps.
import { firstFew, type PlannedStep, type ReplyOf, type SpecChange } from "@quorate/sdk/internal";
import { packed, paragraphs, plural, printable, shortened } from "./terminal.ts";

export type Plan = ReplyOf<"cluster.plan">;

const LONGEST_VALUE = 400;
const WIDEST_TEXT = 100;
const MOST_NAMED = 6;

/** As JSON, so that strings differ from numbers, and spaces and line breaks show. */
const shownValue = (value: unknown): string => shortened(JSON.stringify(value), LONGEST_VALUE);

function describeChange({ path, from, to }: SpecChange): string {
  if (from === undefined) return `  + ${path}: ${shownValue(to)}`;
  if (to === undefined) return `  - ${path}: ${shownValue(from)}`;
  return `  ~ ${path}: ${shownValue(from)} -> ${shownValue(to)}`;
}

const section = (heading: string, lines: readonly string[]): string =>
  lines.length > 0 ? [heading, ...lines].join("\n") : "";

export const describeChanges = (changes: readonly SpecChange[]): string =>
  printable(section("Changes:", changes.map(describeChange)));

const describeLosses = ({ losses }: Plan): string =>
  section(
    "Lost or interrupted:",
    losses.map((loss) => `  ! ${loss}.`),
  );

/** The steps of one node, or the cluster-wide steps that come before or after the first node step. */
type StepList = readonly PlannedStep[];

/** Lists each node's steps, ordered by its last step. Nodes whose lists read the same are grouped. */
function groupsOf(steps: readonly PlannedStep[]): StepList[][] {
  const firstOfNode = steps.findIndex(({ node }) => node !== undefined);
  const lists = new Map<string | boolean, PlannedStep[]>();
  for (const [index, step] of steps.entries()) {
    const owner = step.node ?? index < firstOfNode;
    const list = lists.get(owner) ?? [];
    lists.delete(owner);
    lists.set(owner, [...list, step]);
  }
  const groups = new Map<string, StepList[]>();
  for (const [owner, list] of lists) {
    const key = JSON.stringify([typeof owner === "string" ? "node" : owner, list.map(({ title }) => title)]);
    groups.set(key, [...(groups.get(key) ?? []), list]);
  }
  return [...groups.values()];
}

function headingOf(group: readonly StepList[]): string {
  const names = group.flatMap((list) => list[0]?.node ?? []);
  if (names.length === 0) return "the cluster";
  const [first = [], second = []] = group;
  const inTurn = second.some(({ after }) => after.includes(first.at(-1)?.id ?? ""));
  return `${firstFew(names, MOST_NAMED)}${inTurn ? ", in turn" : ""}`;
}

function describeGroup(group: readonly StepList[]): string {
  const labels = (group[0] ?? []).map((step, at, all) => `${step.title}${at < all.length - 1 ? ";" : ""}`);
  const columns = Math.min(process.stdout.columns || WIDEST_TEXT, WIDEST_TEXT);
  return [`  ${headingOf(group)}`, ...packed(labels, columns, "    ", " ")].join("\n");
}

function toleranceChanges(steps: readonly PlannedStep[]): string[] {
  const known = steps.filter(({ survives }) => survives !== undefined);
  return known.flatMap(({ survives, node }, index) => {
    const before = known[index - 1]?.survives ?? survives;
    if (before === survives) return [];
    const change = Number(survives) > Number(before) ? "votes" : "has left";
    return `etcd's fault tolerance goes from ${before} to ${survives} once ${node} ${change}.`;
  });
}

function summaryOf({ cluster, changes, losses, steps, partial }: Plan): string {
  if (steps.length > 0)
    return `${cluster} needs ${plural(steps.length, "step")}.${partial ? " The rest is planned once they are done." : ""} None has been taken.`;
  if (changes.length + losses.length === 0) return `${cluster} is as wanted. Nothing to change.`;
  return `${cluster} needs no step on its machines for that. Nothing has been changed yet.`;
}

export const describePlan = (plan: Plan): string =>
  paragraphs(
    plan.findings.join("\n"),
    describeChanges(plan.changes),
    describeLosses(plan),
    section("Steps:", groupsOf(plan.steps).map(describeGroup)),
    [...toleranceChanges(plan.steps), summaryOf(plan)].join("\n"),
  );

/** The findings and losses alone, shown when there is no prompt. */
export const describeImpact = (plan: Plan): string => paragraphs(plan.findings.join("\n"), describeLosses(plan));
