// docs/fix/errors.md against the source. A code is read where it is a string, or a constant that holds one.
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { parseAst } from "vitest/node";

const PACKAGES = fileURLToPath(new URL("../../packages/", import.meta.url));
const MAKERS = ["problem", "failure", "refusal", "unknownOutcome"];

const read = (file) => readFileSync(PACKAGES + file, "utf8");
const matches = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found);

/** The strings in those parts of a file that `pattern` captures. */
function stringsIn(file, pattern) {
  const strings = matches(read(file), pattern).flatMap((part) => matches(part, /"([a-z\d-]+)"/g));
  if (strings.length === 0) throw new Error(`${pattern} no longer finds a code in ${file}`);
  return strings;
}

const PASSED_ON = [];
const NOT_A_CODE = [];

/** Each site that cannot be read, once for each time that it occurs, with the codes that begin there. */
const ACCOUNTED = [
  [
    "cli/src/commands/certs/check.ts: problem(code)",
    stringsIn("cli/src/commands/certs/check.ts", /const \[code, hint\] = ([^;]*);/g),
  ],
  ["cli/src/operation/command.ts: failure(code)", PASSED_ON],
  ["core/src/bus/nats-server.ts: { code }", NOT_A_CODE],
  ["core/src/node/power.ts: unknownOutcome(code)", PASSED_ON],
  ["core/src/operations/apply/preflight.ts: { code }", PASSED_ON],
  [
    "core/src/snapshots/manifest.ts: refusal(`snapshot-${this.kind}`)",
    stringsIn("core/src/snapshots/manifest.ts", /readonly kind: ([^,]*),/g).map((kind) => `snapshot-${kind}`),
  ],
  ["driver-docker/src/auxiliary.ts: failure(code)", PASSED_ON],
  ["driver-vm/src/boot.ts: failure(code)", PASSED_ON],
  ["sdk/src/internal/disk.ts: failure(fault[0])", stringsIn("sdk/src/internal/disk.ts", /^ {2}E[A-Z]+: \[([^,]*),/gm)],
  ["sdk/src/problem.ts: { code }", PASSED_ON],
  ["sdk/src/problem.ts: { code: z.string() }", NOT_A_CODE],
  ["sdk/src/problem.ts: { code: z.string().optional() }", NOT_A_CODE],
  ["sdk/src/problem.ts: problem(code)", PASSED_ON],
  ["sdk/src/problem.ts: problem(code)", PASSED_ON],
  ["sdk/src/problem.ts: problem(code)", PASSED_ON],
];

function* nodesIn(node, parent) {
  if (node.type) yield { node, parent };
  for (const child of Object.values(node))
    if (child && typeof child === "object") yield* nodesIn(child, node.type ? node : parent);
}

const nameOf = (node) => node?.name ?? node?.value ?? (node?.property && nameOf(node.property));
const isString = (node) => node?.type === "Literal" && typeof node.value === "string";
const branchesOf = (node) =>
  node?.type === "ConditionalExpression" ? [node.consequent, node.alternate].flatMap(branchesOf) : [node];

/** Wherever a file gives a code, or hands a maker to somewhere that its calls cannot be followed. */
function* sitesIn({ text, nodes }) {
  const quote = (node) => (node ? text.slice(node.start, node.end).replace(/\s+/g, " ") : "");
  const imported = nodes.flatMap(({ node }) => (node.type === "ImportSpecifier" ? [node.local.name] : []));
  const called = nodes.flatMap(({ node }) => (node.type === "CallExpression" ? branchesOf(node.callee) : []));
  for (const { node, parent } of nodes) {
    if (node.type === "CallExpression" && branchesOf(node.callee).some((callee) => MAKERS.includes(nameOf(callee))))
      yield { code: node.arguments[0], site: `${quote(node.callee)}(${quote(node.arguments[0])})` };
    if (node.type === "Property" && parent.type === "ObjectExpression" && nameOf(node.key) === "code") {
      // `custom` is zod's, for an issue.
      if (node.value.value !== "custom") yield { code: node.value, site: `{ ${quote(node)} }` };
    }
    if (node.type === "PropertyDefinition" && nameOf(node.key) === "code")
      yield { code: node.value, site: quote(node) };
    if (node.type === "AssignmentExpression" && nameOf(node.left.property) === "code")
      yield { code: node.right, site: quote(node) };
    if (node.type === "Identifier" && MAKERS.includes(node.name)) {
      const renamed = /^(Import|Export)Specifier$/.test(parent.type) && quote(parent) !== node.name;
      const named = [...called, parent.key, parent.property, parent.local, parent.imported, parent.exported];
      if (renamed || (imported.includes(node.name) && !named.includes(node))) yield { site: quote(parent) };
    }
  }
}

/** `sources` maps each file's name to its text. */
function extract(sources) {
  const files = Object.entries(sources).map(([name, text]) => ({
    name,
    text,
    nodes: [...nodesIn(parseAst(text, { lang: "ts" }))],
  }));
  const constants = files.flatMap(({ nodes }) =>
    nodes.flatMap(({ node, parent }) => (parent?.kind === "const" && /^[A-Z_]+$/.test(node.id?.name) ? [node] : [])),
  );
  const codeOf = (node) => {
    if (isString(node)) return node.value;
    const held = node?.type === "Identifier" ? constants.filter(({ id }) => id.name === node.name) : [];
    return held.length === 1 && isString(held[0].init) ? held[0].init.value : undefined;
  };
  const sites = files.flatMap((file) =>
    [...sitesIn(file)].map(({ code, site }) => ({
      codes: branchesOf(code).map(codeOf),
      site: `${file.name}: ${site}`,
    })),
  );
  return {
    codes: sites.flatMap(({ codes }) => codes.filter(Boolean)),
    unread: sites.filter(({ codes }) => codes.includes(undefined)).map(({ site }) => site),
  };
}

function productSources() {
  const files = [...readdirSync(PACKAGES), "cli/starter"].flatMap((folder) =>
    readdirSync(`${PACKAGES}${folder}/src`, { recursive: true }).map((file) => `${folder}/src/${file}`),
  );
  const shipped = files.filter((file) => /(?<!\.(test|fixture|d))\.ts$/.test(file));
  return Object.fromEntries(shipped.map((file) => [file, read(file)]));
}

/** Each of `others` takes away one equal item. */
function without(items, others) {
  const left = [...items];
  for (const other of others) if (left.includes(other)) left.splice(left.indexOf(other), 1);
  return left;
}

const expectNone = (faults, what) => expect.soft(faults, `${what}:\n  ${faults.join("\n  ")}\n`).toEqual([]);

describe("docs/fix/errors.md", () => {
  const { codes, unread } = extract(productSources());
  const given = [...new Set([...codes, ...ACCOUNTED.flatMap(([, more]) => more)])].sort();
  const rows = matches(read("../docs/fix/errors.md"), /^\| `([^`]+)` \| \S.* \| \S.* \|$/gm);

  test("has one row for each code, and no other", () => {
    expectNone(without(given, rows), "These codes lack a row in docs/fix/errors.md");
    expectNone(without(rows, given), "These rows of docs/fix/errors.md have no code in the source, or are there twice");
  });

  test("is in alphabetical order", () => {
    expect(rows).toEqual([...rows].sort());
  });

  test("misses no code that is put together or passed on", () => {
    const accounted = ACCOUNTED.map(([site]) => site);
    expectNone(
      without(unread, accounted),
      "These codes cannot be read. Write each as a string, or add it to ACCOUNTED",
    );
    expectNone(without(accounted, unread), "These sites in ACCOUNTED are gone from the source");
  });
});

describe("the extraction", () => {
  test.each([
    ['throw refusal(\n  "a",\n  "message")', ["a"]],
    ['sdk.failure("a", "message")', ["a"]],
    ['const GONE = "a"; unknownOutcome(GONE, "message")', ["a"]],
    ['problem(late ? "a" : "b", "message")', ["a", "b"]],
    ['import { failure } from "sdk"; (late ? failure : other)("a", "message")', ["a"]],
    ['findings.push({ code: "a", message })', ["a"]],
    ['found.code = "a"', ["a"]],
    ['// failure("a")\nconst { code } = found', []],
  ])("reads %j", (source, codes) => {
    expect(extract({ file: source })).toEqual({ codes, unread: [] });
  });

  test.each([
    'failure("no-" + thing, "message")',
    'failure(late ? "a" : other, "message")',
    "failure(...args)",
    "failure(UNKNOWN)",
    "const found = { ...cause, code }",
    'import { failure as fail } from "sdk"',
    'import { failure } from "sdk"; const make = late ? failure : other',
  ])("owns up to %j", (source) => {
    expect(extract({ file: source }).unread).not.toEqual([]);
  });
});
