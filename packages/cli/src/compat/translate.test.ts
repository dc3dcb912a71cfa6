import { dotted, knownKeys, z } from "@quorate/sdk/internal";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { k3dSchema } from "./k3d-schema.ts";
import { kindSchema } from "./kind-schema.ts";
import { K3D, KIND, read } from "./translate.fixture.ts";

describe.each([
  [
    "kind",
    kindSchema,
    `${KIND}nodes: [{}, {extraMounts: [{hostPath: /a, containerPath: /b}], extraPortMappings: [{containerPort: 1, hostPort: 2}]}, {}]`,
  ],
  [
    "k3d",
    k3dSchema,
    `${K3D}servers: 3\nagents: 2\nports: [{port: "1:2"}]\nvolumes: [{volume: "/a:/b"}]\nfiles: [{source: a, destination: /b}]
registries: {create: {hostPort: 1}}\noptions: {k3s: {nodeLabels: [{label: a=b}]}}`,
  ],
])("no field of %s's is dropped silently", (_tool, schema, base) => {
  const keys = [...knownKeys(z.toJSONSchema(schema, { io: "input" }))];
  const paths = keys.map(({ parent, key }) => dotted(parent, key));
  /** They change nothing in the tool's own cluster either. */
  const NO_EFFECT = ["apiVersion", "kind", "files[].description"];

  function samplesOf(field, key) {
    if (key === "nodeFilters") return [["agent:*"]];
    if (field.anyOf) return samplesOf(field.anyOf[0], key);
    if (field.enum) return field.enum;
    if (field.items) return samplesOf(field.items).map((item) => [item]);
    if (field.additionalProperties) return samplesOf(field.additionalProperties).map((value) => ({ a: value }));
    return [field.type].flat().includes("string") || field.type === "number" ? ["5"] : [true, false];
  }

  function withValue(value, [key, ...rest], leaf) {
    if (key === undefined) return leaf;
    if (key !== "[]") return { ...value, [key]: withValue(value?.[key], rest, leaf) };
    const list = value ?? [undefined];
    const at = list.length >> 1;
    return list.with(at, withValue(list[at], rest, leaf));
  }

  const outcomeOf = (value) =>
    read(stringify(value)).then(
      ({ value, findings, notes }) => JSON.stringify([value, findings.length, notes.length]),
      ({ problem }) =>
        problem.findings.every(({ message }) => message === "is required")
          ? "incomplete"
          : expect.unreachable(JSON.stringify(problem)),
    );

  const leaves = keys
    .map((known, index) => [paths[index], known])
    .filter(
      ([path]) =>
        !NO_EFFECT.includes(path) &&
        !paths.some((other) => other.startsWith(`${path}.`) || other.startsWith(`${path}[`)),
    );

  test.each(leaves)("%s", async (path, { key, schema: field }) => {
    const steps = path.replaceAll("[]", ".[]").split(".");
    const outcomes = new Set([await outcomeOf(parse(base))]);
    for (const sample of samplesOf(field, key)) outcomes.add(await outcomeOf(withValue(parse(base), steps, sample)));
    expect(outcomes.size).toBeGreaterThan(1);
  });
});
