// What the ports must agree with in the rest of the spec.
import type { DriverSchemas } from "../driver.ts";
import { quote } from "../json.ts";
import { type NodeSpec, nodesOf } from "./nodes.ts";
import { type Port, portName } from "./ports.ts";
import type { Issue } from "./rules.ts";
import type { Spec } from "./schema.ts";

/** `agent-1` is short for `NAME-agent-1`. */
const isNamed = (spec: Spec, { name }: NodeSpec, given: string): boolean =>
  name === given || name === `${spec.name}-${given}`;

export const nodesBehind = (spec: Spec, { on = "all" }: Port): NodeSpec[] =>
  nodesOf(spec).filter((node) =>
    Array.isArray(on) ? on.some((given) => isNamed(spec, node, given)) : on === "all" || on === `${node.role}s`,
  );

/** `whole` is true if the spec gives all of the cluster's nodes, and takes no count from the stored spec. */
export function* portRules(spec: Spec, whole: boolean): Generator<Issue> {
  const taken = new Map([
    [String(spec.api?.port), "api.port"],
    [String(spec.localRegistry), "localRegistry"],
  ]);
  if (spec.localRegistry && spec.localRegistry === spec.api?.port)
    yield { path: ["localRegistry"], message: `${spec.localRegistry} is also \`api.port\`` };
  const nodes = whole && spec.ports ? nodesOf(spec) : undefined;
  for (const [index, each] of (spec.ports ?? []).entries()) {
    const [port, { on }] = [portName(each), each];
    if (taken.has(port)) yield { path: ["ports", index], message: `${port} is also \`${taken.get(port)}\`` };
    taken.set(port, `ports[${index}]`);
    if (each.protocol === "udp" && spec.network?.ipFamily === "ipv6")
      yield {
        path: ["ports", index],
        message: "a UDP port goes to the nodes over IPv4, which this cluster's pods and Services lack",
        hint: "Use `ipFamily: dual`.",
      };
    const absent = Array.isArray(on) && nodes && on.find((given) => !nodes.some((node) => isNamed(spec, node, given)));
    if (absent)
      yield {
        path: ["ports", index, "on"],
        message: `the port ${port} goes to ${quote(absent)}, and there would be no such node`,
        hint: "Send it to other nodes, or remove it.",
      };
  }
}

export function* publishingRules(spec: Spec, { name, publishes, publishesUdp }: DriverSchemas): Generator<Issue> {
  const message = `the ${name} driver publishes no ports`;
  if (publishes && !publishesUdp && spec.ports?.some(({ protocol }) => protocol === "udp"))
    yield { path: ["ports"], message: `the ${name} driver publishes only TCP`, hint: "Send UDP to a node's address." };
  if (publishes) return;
  if (spec.ports?.length) yield { path: ["ports"], message, hint: "Reach the nodes at their own addresses." };
  if (spec.localRegistry)
    yield { path: ["localRegistry"], message, hint: "Use `quorate image load`, or list a registry in `registries`." };
}
