import {
  existsSync,
  lstatSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeEach, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { Merges } from "./merges.ts";

const OTHERS = `# Mine.
apiVersion: v1
kind: Config
clusters:
- name: "010"
  cluster:
    server: https://work.example.com # the old one
    insecure-skip-tls-verify: true
users:
- name: me
  user:
    token: 1e3
contexts:
- name: work
  context:
    cluster: "010"
    user: me
current-context: work
`;

function kubeconfigOf(cluster, clusterId = `id-of-${cluster}`) {
  const name = `quorate-${cluster}`;
  return stringify({
    clusters: [
      { name, cluster: { server: "https://127.0.0.1:1", extensions: [{ name: "quorate", extension: { clusterId } }] } },
    ],
    users: [{ name, user: { token: "secret" } }],
    contexts: [{ name, context: { cluster: name, user: name } }],
    "current-context": name,
  });
}

let folder: string;
let path: string;
const merges = (cluster, KUBECONFIG = path, home = "home") => new Merges(join(folder, home), cluster, { KUBECONFIG });
const content = () => readFileSync(path, "utf8");

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "quorate-test-"));
  path = join(folder, "config");
  return () => rmSync(folder, { recursive: true });
});

test("ten merges at once all arrive, and ten removals give back the file as it was, with its mode", async () => {
  writeFileSync(path, OTHERS, { mode: 0o640 });
  const clusters = Array.from({ length: 10 }, (_, index) => `c${index}`);
  await Promise.all(clusters.map((cluster) => merges(cluster).add(kubeconfigOf(cluster), false)));
  const merged = parse(content());
  for (const list of ["clusters", "users", "contexts"])
    expect(
      merged[list]
        .slice(1)
        .map(({ name }) => name)
        .sort(),
    ).toEqual(clusters.map((name) => `quorate-${name}`));
  expect(statSync(path).mode & 0o777).toBe(0o640);

  await Promise.all(clusters.map((cluster) => merges(cluster).remove(undefined)));
  expect(content()).toBe(OTHERS);
});

test("waits for kubectl's lock", async () => {
  writeFileSync(`${path}.lock`, "");
  const merging = merges("a").add(kubeconfigOf("a"), true);
  await sleep(300);
  expect(existsSync(path)).toBe(false);
  rmSync(`${path}.lock`);
  await merging;
  expect(parse(content())["current-context"]).toBe("quorate-a");
  expect([statSync(path).mode & 0o777, existsSync(`${path}.lock`)]).toEqual([0o600, false]);
});

test.each([
  ["empty", ""],
  [
    "as kubectl leaves an emptied one",
    'apiVersion: v1\nclusters: null\ncontexts: null\ncurrent-context: ""\nkind: Config\nusers: []\n',
  ],
  ["JSON", JSON.stringify(parse(OTHERS))],
  ["from Windows", `\uFEFF${OTHERS.replaceAll("\n", "\r\n")}`],
])("merges into a file that is %s", async (_what, existing) => {
  writeFileSync(path, existing);
  await merges("a").add(kubeconfigOf("a"), true);
  expect(parse(content()).contexts.map(({ name }) => name)).toEqual([
    ...(existing.includes("work") ? ["work"] : []),
    "quorate-a",
  ]);
  expect(content()).not.toMatch(/^\{/);
});

test("leaves a broken file alone, and does not quote it", async () => {
  writeFileSync(path, "users: [{token: hunter2\n");
  const error = await merges("a")
    .add(kubeconfigOf("a"), true)
    .catch((thrown) => thrown);
  expect(error.message).toMatch(/is not a kubeconfig \(line \d/);
  expect(error.message).not.toContain("hunter2");
  expect(content()).toBe("users: [{token: hunter2\n");
});

test("writes through a link, to the first file of a list that exists", async () => {
  writeFileSync(path, OTHERS);
  symlinkSync(path, join(folder, "link"));
  await merges("a", `${folder}/absent:${folder}/link`).add(kubeconfigOf("a"), true);
  expect([lstatSync(join(folder, "link")).isSymbolicLink(), content().includes("quorate-a")]).toEqual([true, true]);
});

test("removes entries from a file that this shell does not name", async () => {
  await merges("a").add(kubeconfigOf("a"), true);
  await merges("a", join(folder, "elsewhere")).remove("id-of-a");
  expect(content()).not.toContain("quorate-a");
});

test("leaves the entries of another home's cluster of the same name", async () => {
  await merges("a").add(kubeconfigOf("a", "first"), true);
  await merges("a", path, "other-home").add(kubeconfigOf("a", "second"), true);
  await merges("a").remove("first");
  expect(content()).toContain("clusterId: second");
});
