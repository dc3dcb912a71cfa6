// The references come from the schemas and the commands. `npx vitest run reference --update` writes them.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import specs from "@asyncapi/specs";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { commandsFor } from "../../packages/cli/src/commands.ts";
import { DRIVERS } from "../../packages/cli/src/drivers.ts";
import { GAUGES } from "../../packages/core/src/metrics/gauges.ts";
import {
  calls,
  dotted,
  FIELDS,
  knownKeys,
  protocol,
  questions,
  specJsonSchema,
} from "../../packages/sdk/src/internal.ts";
import { asyncApi, jsonSchemaOf, types } from "../support/asyncapi.ts";

const inDocs = (name) => fileURLToPath(new URL(`../../docs/${name}`, import.meta.url));

const table = (head, rows) =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |\n`).join("");

async function expectGenerated(name, ...parts) {
  const generated = /(?<=<!-- generated -->\n).*?(?=<!-- end -->)/gs;
  const page = readFileSync(inDocs(name), "utf8").replace(generated, () => parts.shift());
  expect(parts).toEqual([]);
  await expect(page).toMatchFileSnapshot(inDocs(name));
}

const fieldsOf = ({ properties = {}, required = [] }) =>
  Object.entries(properties).map(([key, field]) => [`\`${key}${required.includes(key) ? "" : "?"}\``, field]);

function typeOf(schema) {
  const { $ref, allOf, anyOf = allOf, items, properties, additionalProperties: values, type = "any" } = schema;
  const choices = schema.enum ?? schema.examples ?? (schema.const && [schema.const]);
  const name = $ref?.split("/").at(-1);
  if (name) return `[${name}](../reference/bus-reference.md#${name.toLowerCase()})`;
  if (choices) return choices.map((choice) => `\`${choice}\``).join(", ");
  if (anyOf) return anyOf.map(typeOf).join(" or ");
  if (items) return `list of ${typeOf(items)}`;
  if (properties && Object.keys(properties).length > 0) return `{ ${inline(schema)} }`;
  return values?.type ? `map of ${typeOf(values)}` : [type].flat().join(" or ");
}

const inline = (schema) =>
  fieldsOf(schema)
    .map(([key, field]) => `${key} ${typeOf(field)}`)
    .join("; ");

const rowsOf = (schema, ...first) =>
  fieldsOf(schema).map(([key, field]) => [...first, key, typeOf(field), field.description ?? ""]);

const shown = (inputs = {}) => Object.entries(inputs).filter(([, { hidden }]) => !hidden);
const cell = (text) => `\`${text.replaceAll("|", "\\|")}\``;
const defaultOf = ({ default: value }) =>
  ["string", "number"].includes(typeof value) ? ` The default is \`${value}\`.` : "";

function sectionOf(name, { summary, description, usage, args, flags, examples }) {
  const words = shown(args).map(([arg, { required }]) => (required ? arg.toUpperCase() : `[${arg.toUpperCase()}]`));
  const ofArgs = shown(args).map(([arg, each]) => [
    cell(each.options?.join("|") ?? arg.toUpperCase()),
    each.description + defaultOf(each),
  ]);
  const ofFlags = shown(flags).map(([flag, each]) => {
    const value = each.type === "option" ? ` ${each.options?.join("|") ?? each.helpValue ?? "VALUE"}` : "";
    const notes = [each.required && " Required.", each.multiple && " May be repeated.", defaultOf(each)];
    return [
      cell(`${each.char ? `-${each.char}, ` : ""}--${flag}${value}`),
      each.summary + notes.filter(Boolean).join(""),
    ];
  });
  const rows = [...ofArgs, ...ofFlags];
  const lines = examples.flatMap((each) => (each.command ? [`# ${each.description}`, each.command] : each));
  return [
    `## ${name}\n`,
    `\`quorate ${usage ?? [name, ...words].join(" ")}\`\n`,
    `${[summary, description].filter(Boolean).join(" ")}\n`,
    ...(rows.length > 0 ? [table(["Takes", "Meaning"], rows)] : []),
    `\`\`\`sh\n${lines.join("\n")}\n\`\`\`\n`,
  ].join("\n");
}

test("the command reference lists every command and flag", async () => {
  const commands = Object.entries(await commandsFor([])).map(([id, command]) => [id.replaceAll(":", " "), command]);
  const index = commands.map(([name]) => `[${name}](#${name.replaceAll(" ", "-")})`).join(" ·\n");
  const page = [`${index}\n`, ...commands.map(([name, command]) => sectionOf(name, command))].join("\n");
  expect(page).not.toContain("undefined");
  await expectGenerated("reference/commands.md", page);
});

const ON_CHANGE = {
  apply: "Applied. No node is restarted",
  resize: "Nodes are added, or [removed](#removing-nodes) once that is confirmed",
  rollout: "[Rolled out](../operate/upgrades.md#a-rollout) to the nodes",
  upgrade: "[Upgraded](../operate/upgrades.md)",
  move: "[Moved](../operate/upgrades.md#a-new-endpoint)",
  rotation: "Used at the next [rotation](../operate/certificates.md#replacing-the-cas)",
  refuse: "Refused, since it cannot change",
};

function tableOfChanges() {
  const rows = new Map();
  for (const [path, { onChange, fixed, login, removable, secret }] of Object.entries(FIELDS)) {
    const but = login ? ", unless it says how to log in to your own hosts" : "";
    const except = fixed ? `. A change to ${fixed.map(cell).join(", ")} is refused` : "";
    const cells = [ON_CHANGE[onChange] + but + except, removable ? "Yes" : "", secret ? "Yes" : ""].join(" | ");
    rows.set(cells, [...(rows.get(cells) ?? []), cell(path.replace("nodes[]", "servers[]"))]);
  }
  return table(
    ["Key", "When it changes", "Removing it needs confirmation", "Secrets are masked"],
    [...rows].map(([cells, keys]) => [keys.join(", "), cells]),
  );
}

test("the cluster file's reference lists every described key, and what a change to each does", async () => {
  const keys = [...knownKeys(specJsonSchema(...DRIVERS))].filter(
    ({ parent, schema }) => schema.description && !parent.startsWith("agents"),
  );
  const rows = keys.map(({ parent, key, schema }) => [`\`${dotted(parent, key)}\``, schema.description]);
  await expectGenerated("reference/cluster-file.md", table(["Key", "Meaning"], rows));
  await expectGenerated("use/changes.md", tableOfChanges());
});

test("the bus's reference lists every request and type", async () => {
  const requests = Object.entries(protocol).map(([method, { summary, forViewers, request, reply }]) => {
    const rows = [...rowsOf(jsonSchemaOf(request), "request"), ...rowsOf(jsonSchemaOf(reply), "reply")];
    const fields = table(["In", "Field", "Type", "Meaning"], rows);
    return `### ${method}\n\n${summary}${forViewers ? " Viewers may send it." : ""}\n\n${fields}`;
  });
  const named = Object.entries(types).map(
    ([name, schema]) => `### ${name}\n\n${table(["Field", "Type", "Meaning"], rowsOf(schema))}`,
  );
  await expectGenerated(
    "reference/bus-reference.md",
    ["## Requests\n", ...requests, "## Types\n", ...named].join("\n"),
  );
});

test("the remote drivers' reference lists every question and call", async () => {
  const tableOf = (kind, answer, methods) =>
    table(
      [kind, "Does", "Request", answer],
      Object.entries(methods).map(([method, { summary, request, reply }]) => [
        `\`${method}\``,
        summary,
        ...[request, reply].map((schema) => inline(jsonSchemaOf(schema))),
      ]),
    );
  await expectGenerated(
    "extend/remote-drivers.md",
    [tableOf("Question", "Reply", questions), tableOf("Call", "Result", calls)].join("\n"),
  );
});

test("the page on monitoring lists every metric", async () => {
  const rows = Object.entries(GAUGES).map(([name, { labels = [], help }]) => [
    cell(`quorate_${name}`),
    labels.map(cell).join(", "),
    help,
  ]);
  await expectGenerated("operate/monitoring.md", table(["Metric", "Other labels", "Meaning"], rows));
});

test("the AsyncAPI document is valid and current", async () => {
  const ajv = new Ajv({ strict: false, validateFormats: false, meta: false, validateSchema: false });
  ajv.validate(specs.schemas["3.0.0"], asyncApi);
  expect(ajv.errors).toBeNull();
  await expect(stringify(asyncApi, { aliasDuplicateObjects: false, lineWidth: 120 })).toMatchFileSnapshot(
    inDocs("reference/asyncapi.yaml"),
  );
});
