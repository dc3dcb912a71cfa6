// The changes of spec that a live cluster cannot take.
import { isDeepStrictEqual } from "node:util";
import { type Finding, type FullSpec, isMapping, nodesOf, ProblemError, problem, quote } from "@quorate/sdk";

const describe = (value: unknown): string => (value === undefined ? "unset" : quote(value));

/** An empty list or mapping says no more than an omitted one. */
function* differences(path: string, from: unknown, to: unknown): Generator<Finding> {
  if (isMapping(from) || isMapping(to)) {
    const [before, after] = [from, to].map((value) => (isMapping(value) ? value : {}));
    for (const key of new Set(Object.keys({ ...before, ...after })))
      yield* differences(`${path}.${key}`, before?.[key], after?.[key]);
  } else if (!isDeepStrictEqual(from ?? [], to ?? [])) {
    yield { path, message: `cannot change on a live cluster, from ${describe(from)} to ${describe(to)}` };
  }
}

function* nodeChanges(from: FullSpec, to: FullSpec): Generator<Finding> {
  const wanted = new Map(nodesOf(to).map((node) => [node.name, node]));
  for (const role of ["server", "agent"]) {
    const nodes = nodesOf(from).filter((node) => node.role === role);
    const leaving = nodes.filter(({ name }) => wanted.get(name)?.role !== role).map(({ name }) => name);
    if (leaving.length > 0)
      yield { path: `${role}s`, message: `would lose ${leaving.join(", ")}, and nodes cannot be removed` };
    for (const { name, machine } of nodes) {
      if (wanted.has(name)) yield* differences(`${role}s[${name}].machine`, machine, wanted.get(name)?.machine);
    }
  }
}

export function cannotChange(name: string, findings: readonly Finding[]): ProblemError {
  const keys = [...new Set(findings.map(({ path }) => path))].join(", ");
  const hint = `Keep the present values, which \`quorate spec ${name}\` shows, or delete the cluster and create it again.`;
  return new ProblemError({
    ...problem("cannot-change", `${name} cannot take the change to ${keys}`, hint),
    findings: [...findings],
    refused: true,
  });
}

export const driverChange = (from: FullSpec, name: unknown): Finding[] => [
  ...differences("driver", from.driver.name, name),
];

export function impossibleChanges(from: FullSpec, to: FullSpec, localPort: number): Finding[] {
  const api = (spec: FullSpec): unknown => ({
    ...spec.api,
    port: spec.api?.port ?? localPort,
    sans: spec.api?.sans?.toSorted(),
  });
  return [
    ...(["driver", "network", "kubernetes", "kubeadm"] as const).flatMap((key) => [
      ...differences(key, from[key], to[key]),
    ]),
    ...differences("api", api(from), api(to)),
    ...nodeChanges(from, to),
  ];
}
