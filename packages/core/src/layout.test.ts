// The rules of docs/extend/architecture.md that no linter knows. Biome checks that there is no import cycle.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

/** A folder imports only from those before it. */
const ORDER =
  `yaml.ts cluster plan scheduler store programs pki clients session observe access snapshots node endpoint kubeadm
  addons charts engine operations monitor metrics api bus daemon`.split(/\s+/);

const ROOT = dirname(fileURLToPath(import.meta.url));
const files = readdirSync(ROOT, { recursive: true }).filter((path) => /(?<!\.test|\.fixture)\.ts$/.test(path));
const textOf = (file) => readFileSync(join(ROOT, file), "utf8");
const folderOf = (file) => file.split("/")[0];

/** Each is a path below `ROOT`, or a package. */
const importsOf = (file) =>
  [...textOf(file).matchAll(/(?:from |import\()"([^"]+)"/g)].map(([, to]) =>
    to[0] === "." ? join(dirname(file), to) : to,
  );

const imports = files.flatMap((from) => importsOf(from).map((to) => ({ from, to })));
const breaking = (isForbidden) => imports.filter(({ from, to }) => isForbidden(from, to));

test("each folder has a place in the order, and imports only from those before it", () => {
  expect([...new Set(files.map(folderOf))].sort()).toEqual(ORDER.toSorted());
  expect(breaking((from, to) => ORDER.indexOf(folderOf(to)) > ORDER.indexOf(folderOf(from)))).toEqual([]);
});

test("an operation's folder imports no other but apply and rollout", () => {
  const operationOf = (path) => path.match(/^operations\/(\w+)/)?.[1];
  const allowed = (from) => [undefined, "apply", "rollout", operationOf(from)];
  expect(breaking((from, to) => operationOf(from) && !allowed(from).includes(operationOf(to)))).toEqual([]);
});

test("the engine, the monitor, the API and the planners do not reach kubeadm/, even by way of other files", () => {
  const reached = new Set(files.filter((file) => ["engine", "monitor", "api", "plan"].includes(folderOf(file))));
  for (const file of reached) for (const to of files.includes(file) ? importsOf(file) : []) reached.add(to);
  expect(breaking((from, to) => reached.has(from) && folderOf(to) === "kubeadm")).toEqual([]);
});

test.each([
  [/^nats$/, ["bus", "daemon"]],
  [/^inversify$/, ["daemon"]],
  [/^node:(fs|net|http|child_process)/, ORDER.slice(ORDER.indexOf("store"))],
  [/^@quorate\/driver/, []],
])("only some folders import %s", (pattern, folders) => {
  expect(breaking((from, to) => pattern.test(to) && !folders.includes(folderOf(from)))).toEqual([]);
});

test("only cluster/transitions/ makes a transition", () => {
  const makers = files.filter((file) => /\btransition\(|as Transition\b/.test(textOf(file)));
  expect([...new Set(makers.map(dirname))]).toEqual(["cluster/transitions"]);
});
