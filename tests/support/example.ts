import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { CHECK_IDS } from "@quorate/sdk/conformance";
import { afterAll, beforeAll } from "vitest";
import { docker, run } from "./run.ts";

export const inCheckout = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** Compiles a driver's package with the built SDK and nothing else, as `npm install` would with a route out. */
export async function buildDriver(folder) {
  mkdirSync(join(folder, "node_modules/@quorate"), { recursive: true });
  symlinkSync(inCheckout("dist/sdk"), join(folder, "node_modules/@quorate/sdk"));
  symlinkSync(inCheckout("node_modules/@types"), join(folder, "node_modules/@types"));
  await run(inCheckout("node_modules/.bin/tsc"), [], { cwd: folder });
}

async function unpackBareHost(rootfs) {
  mkdirSync(rootfs);
  const container = await docker("create", "quorate-lab/host");
  const unpack = ["-o", "pipefail", "-c", 'docker export "$0" | tar -x -C "$1"', container, rootfs];
  await run("bash", unpack).finally(() => docker("rm", "-v", container));
}

/** The example driver's built package, and the system of the lab's bare hosts for its `rootfs`. */
export function exampleForSuite() {
  const folder = mkdtempSync(join(tmpdir(), "quorate-example-"));
  const example = {
    package: join(folder, "driver"),
    rootfs: join(folder, "rootfs"),
    fileOf: (user, more) => user.write("cluster.yaml", { driver: { rootfs: example.rootfs, ...more } }),
  };
  beforeAll(async () => {
    const filter = (path) => !/driver-namespaces\/(node_modules|dist)$/.test(path);
    cpSync(inCheckout("examples/driver-namespaces"), example.package, { recursive: true, filter });
    await Promise.all([buildDriver(example.package), unpackBareHost(example.rootfs)]);
  });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return example;
}

/** Puts `faulty.js` in a built package: its driver, with faults planted. */
export const addFaults = (folder) => cpSync(inCheckout("tests/support/faulty-driver.js"), join(folder, "faulty.js"));

/** The package of `quorate driver new starter`, built in the user's folder, and the path of its `faulty.js`. */
export function starterForSuite(user) {
  beforeAll(async () => {
    const { path } = await user.json("driver", "new", "starter");
    await buildDriver(path);
    addFaults(path);
  });
  return join(user.folder, "starter/faulty.js");
}

/** Gives the ids of the checks that did not pass, which were skipped if `driver test` succeeded. */
export async function skippedBy(user, ...args) {
  const { checks } = await user.json("driver", "test", ...args);
  return checks.flatMap(({ id, state }) => (state === "passed" ? [] : id));
}

/** Each failed check's message, by its id. */
export const failuresIn = (outcomes) =>
  Object.fromEntries(outcomes.flatMap(({ id, error }) => (error ? [[id, error.message]] : [])));

/** The `--skip` that leaves only these checks. */
export const only = (...ids) => ["--skip", CHECK_IDS.filter((id) => !ids.includes(id)).join()];
