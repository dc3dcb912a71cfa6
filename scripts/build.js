// Bundles the workspace's packages into dist/. Third-party packages stay outside, as dependencies of the root.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = join(root, "dist");
const stamp = join(dist, ".sources");

// A global install from a git URL runs this without the development dependencies.
if (!existsSync(join(root, "node_modules/esbuild"))) {
  const here = ["--global=false", "--location=project", "--prefix", "."];
  execFileSync("npm", ["install", ...here, "--include=dev", "--ignore-scripts", "--no-save"], {
    cwd: root,
    stdio: ["ignore", 2, 2],
  });
}

const { build } = await import("esbuild");
const { buildSdk, PROBE } = await import("./build-sdk.js");
const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/**
 * @param {number} time
 * @returns {import("esbuild").BuildOptions}
 */
const optionsAt = (time) => ({
  absWorkingDir: root,
  chunkNames: "chunk-[hash]",
  bundle: true,
  splitting: true,
  packages: "external",
  platform: "node",
  target: "node20.19",
  format: "esm",
  loader: { ".sh": "text" },
  define: { QUORATE_BUILD: JSON.stringify({ version, time }) },
});

/** @param {number} time */
async function bundle(time) {
  const { outputFiles } = await build({
    ...optionsAt(time),
    entryPoints: {
      ...PROBE,
      commands: "packages/cli/src/commands.ts",
      daemon: "packages/core/src/daemon/main.ts",
      "driver-host": "packages/core/src/daemon/driver-host.ts",
      "drivers/ssh": "packages/driver-ssh/src/index.ts",
      "drivers/vm": "packages/driver-vm/src/index.ts",
      "drivers/docker": "packages/driver-docker/src/index.ts",
    },
    outdir: dist,
    write: false,
  });
  return outputFiles;
}

/** What the SDK's package is made from. Types and documents leave no trace in a bundle. */
const sdkSources = [
  ...["package.json", "LICENSE", "tsconfig.sdk.json", "scripts/build-sdk.js"],
  ...["package.json", "README.md"].map((name) => `packages/sdk/${name}`),
  ...readdirSync(join(root, "packages/sdk/src"), { recursive: true, encoding: "utf8" })
    .filter((name) => /(?<!\.test)\.(ts|sh)$/.test(name))
    .sort()
    .map((name) => `packages/sdk/src/${name}`),
].map((path) => readFileSync(join(root, path)));

// A newer build makes the CLI restart the daemon, so a build that changes nothing keeps its time.
const sources = [...(await bundle(0)).map(({ contents }) => contents), ...sdkSources]
  .reduce((hash, contents) => hash.update(contents), createHash("sha256"))
  .digest("hex");
if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== sources) {
  const time = Date.now();
  const files = await bundle(time);
  for (const name of existsSync(dist) ? readdirSync(dist) : []) rmSync(join(dist, name), { recursive: true });
  for (const { path, contents } of files) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, contents);
  }
  await buildSdk(root, join(dist, "sdk"), optionsAt(time));
  writeFileSync(stamp, sources);
}
