// The rules that depend on whether a driver borrows hosts or makes machines.
import { isIP } from "node:net";
import type { DriverSchemas } from "../driver.ts";
import { formatPath, quote } from "../json.ts";
import { familiesOf } from "./network.ts";
import type { Issue } from "./rules.ts";
import type { Spec } from "./schema.ts";
import { LONGEST_NODE_NAME, suggestName } from "./values.ts";

const ROLES = ["servers", "agents"] as const;

const listOf = (nodes: Spec["servers"]): Exclude<Spec["servers"], number | undefined> =>
  Array.isArray(nodes) ? nodes : [];

function nameOfHost(target: string): string {
  const host = target.slice(target.lastIndexOf("@") + 1);
  return suggestName(isIP(host) ? host : (host.split(".")[0] ?? host), LONGEST_NODE_NAME);
}

/** A node on a borrowed host is named after the host, so that the order of the list does not matter. */
export function withHostNames(spec: Spec): Spec {
  const named = ROLES.filter((role) => Array.isArray(spec[role])).map((role) => [
    role,
    listOf(spec[role]).map((node) =>
      typeof node.machine?.host === "string" ? { name: nameOfHost(node.machine.host), ...node } : node,
    ),
  ]);
  return { ...spec, ...Object.fromEntries(named) };
}

/** `whole` is false for an existing cluster, where a named node may omit `host` and keep the stored one. */
function* borrowed(spec: Spec, whole: boolean): Generator<Issue> {
  const hint = "List each node as `- HOST`, or as `- host: HOST` with its other keys.";
  const seen = new Set<unknown>();
  for (const role of ROLES) {
    const count = spec[role] ?? (role === "servers" && whole ? 1 : 0);
    if (typeof count === "number" && count > 0) yield { path: [role], message: "must list the hosts", hint };
    for (const [index, { name, machine, address, ipv6Address }] of listOf(spec[role]).entries()) {
      if (machine?.host === undefined) {
        if (whole || !name) yield { path: [role, index], message: "needs `host`", hint };
      } else if (seen.has(machine.host))
        yield { path: [role, index, "machine", "host"], message: `${quote(machine.host)} is listed twice` };
      if (address && address === spec.api?.vip)
        yield { path: ["api", "vip"], message: `${address} is a node's own address` };
      if (ipv6Address && whole && !familiesOf(spec).includes("ipv6"))
        yield {
          path: [role, index, "ipv6Address"],
          message: "has no use in an IPv4 cluster",
          hint: "Set `network.ipFamily`, or remove it.",
        };
      seen.add(machine?.host);
    }
  }
}

const forOwnHosts = ({ name }: DriverSchemas): string =>
  `is for drivers that use your own hosts, and ${name} makes its machines`;

/** A file that lists hosts has most likely left out its driver. */
export function withHostHint(issue: Issue, driver: DriverSchemas): Issue {
  const [node, key] = formatPath(issue.path).match(/^(?:servers|agents)\[\d+\]((?:\.machine)?\.host)?$/) ?? [];
  if (!node || driver.supplies === "borrowed" || "host" in driver.machineSettings.shape) return issue;
  return { ...issue, ...(key && { message: forOwnHosts(driver) }), hint: "For hosts of your own, add `driver: ssh`." };
}

function* made(spec: Spec, driver: DriverSchemas): Generator<Issue> {
  const message = forOwnHosts(driver);
  if (spec.api?.vip) yield { path: ["api", "vip"], message };
  for (const role of ROLES) {
    for (const [index, node] of listOf(spec[role]).entries())
      for (const key of ["address", "ipv6Address"] as const) if (node[key]) yield { path: [role, index, key], message };
  }
}

function* families({ network }: Spec, { name, ipv6 }: DriverSchemas): Generator<Issue> {
  if (ipv6 || (network?.ipFamily ?? "ipv4") === "ipv4") return;
  yield {
    path: ["network", "ipFamily"],
    message: `the ${name} driver's machines have only IPv4`,
    hint: "Leave it out, or use the docker or the ssh driver.",
  };
}

export const driverRules = (spec: Spec, driver: DriverSchemas, whole: boolean): Issue[] => [
  ...(driver.supplies === "borrowed" ? borrowed(spec, whole) : made(spec, driver)),
  ...families(spec, driver),
];
