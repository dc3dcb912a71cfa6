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
const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** @param {number} time */
async function bundle(time) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: {
      commands: "packages/cli/src/commands.ts",
      daemon: "packages/core/src/daemon/main.ts",
      "drivers/ssh": "packages/driver-ssh/src/index.ts",
      "drivers/vm": "packages/driver-vm/src/index.ts",
      "drivers/docker": "packages/driver-docker/src/index.ts",
    },
    outdir: dist,
    chunkNames: "chunk-[hash]",
    bundle: true,
    splitting: true,
    packages: "external",
    platform: "node",
    target: "node20.19",
    format: "esm",
    loader: { ".sh": "text" },
    define: { QUORATE_BUILD: JSON.stringify({ version, time }) },
    write: false,
  });
  return outputFiles;
}

// A newer build makes the CLI restart the daemon, so a build that changes nothing keeps its time.
const sources = (await bundle(0))
  .reduce((hash, file) => hash.update(file.contents), createHash("sha256"))
  .digest("hex");
if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== sources) {
  const files = await bundle(Date.now());
  for (const name of existsSync(dist) ? readdirSync(dist) : []) rmSync(join(dist, name), { recursive: true });
  for (const { path, contents } of files) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, contents);
  }
  writeFileSync(stamp, sources);
}
