import { expect, test } from "vitest";
import { z } from "zod";
import { checkSpec } from "./check.ts";

const driver = { name: "docker", supplies: "equipped", settings: z.object({}), machineSettings: z.object({}) };
const check = (...charts) => checkSpec({ name: "demo", charts }, { driver, names: ["docker"] });
const web = { name: "web", chart: "/charts/web" };
const repo = "https://charts.example.com";

test.each([
  [{ name: "--debug" }, "name"],
  [{ name: "w".repeat(54) }, "name"],
  [{ namespace: "a/b" }, "namespace"],
  [{ chart: "--untar" }, "chart"],
  [{ chart: "--untar", repo }, "chart"],
  [{ chart: "./web", repo }, "chart"],
  [{ chart: "ftp://example.com/web.tgz" }, "chart"],
  [{ chart: "oci://me:hunter2@example.com/web" }, "chart"],
  [{ chart: "web", repo: "https://me:hunter2@example.com" }, "repo"],
  [{ chart: "web", repo: "bitnami" }, "repo"],
  [{ chart: "web", repo, version: "--devel" }, "version"],
  [{ version: "1.0.0" }, "version"],
  [{ values: ["a"] }, "values"],
  [{ timeout: 30 }, "timeout"],
])("refuses %j at its %s, and quotes no password", (change, key) => {
  const { issues } = check({ ...web, ...change });
  expect(issues).toMatchObject([{ path: ["charts", 0, key] }]);
  expect(JSON.stringify(issues)).not.toContain("hunter2");
});

test("refuses a name that is given twice", () => {
  expect(check(web, { ...web, namespace: "other" }).issues).toMatchObject([{ path: ["charts", 1, "name"] }]);
});

test("keeps any values, and takes a version that YAML has made a number", () => {
  const values = { off: null, list: [{ a: 1 }] };
  expect(check({ name: "web", chart: "web", repo, version: 2, values }).spec.charts).toEqual([
    { name: "web", chart: "web", repo, version: "2", values },
  ]);
});
