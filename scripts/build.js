// Bundles the workspace's packages into dist/, unless their sources are the same as at the last build.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = join(root, "dist");
const stamp = join(dist, ".sources");
const STARTER = "packages/cli/starter";

/** The third-party packages that go inside the bundles. The others are loaded from node_modules. */
const IN_BOTH = ["@exodus/bytes", "@scure/base", "nats", "parse-duration", "semver", "zod"];
const IN_DAEMON = [...IN_BOTH, "@rgrove/parse-xml", "age-encryption", "aws4fetch", "inversify", "node-forge"];
const IN_CLI = [...IN_BOTH, "@oclif/core", "fastest-levenshtein", "ipaddr.js", "p-limit"];

/** @param {string} folder */
const filesIn = (folder) =>
  readdirSync(join(root, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(root, join(parentPath, name)));

function hashOfSources() {
  const packages = readdirSync(join(root, "packages"))
    .map((name) => `packages/${name}`)
    .filter((folder) => existsSync(join(root, folder, "package.json")));
  const paths = [
    ...["package.json", "pnpm-lock.yaml", "tsconfig.json", "tsconfig.sdk.json", "LICENSE", "packages/sdk/README.md"],
    ...["scripts/build.js", "scripts/build-sdk.js", "scripts/inline.js"],
    ...packages.map((folder) => `${folder}/package.json`),
    ...packages.flatMap((folder) => filesIn(`${folder}/src`)).filter((path) => !/\.(test|fixture)\.ts\b/.test(path)),
    ...filesIn(STARTER),
  ];
  const hash = createHash("sha256");
  for (const path of paths.sort()) hash.update(`\0${path}\0`).update(readFileSync(join(root, path)));
  return hash.digest("hex");
}

// The CLI restarts a daemon of an earlier build, so a build that changes nothing must keep its time.
const sources = hashOfSources();
if (existsSync(stamp) && readFileSync(stamp, "utf8") === sources) process.exit();

// A global install from a git URL runs this without the development dependencies.
if (!existsSync(join(root, "node_modules/esbuild"))) {
  const here = ["--global=false", "--location=project", "--prefix", "."];
  execFileSync("npm", ["install", ...here, "--include=dev", "--ignore-scripts", "--no-save"], {
    cwd: root,
    stdio: ["ignore", 2, 2],
  });
}

const { bundleWith } = await import("./inline.js");
const { buildSdk, PROBE } = await import("./build-sdk.js");
const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** @type {import("esbuild").BuildOptions} */
const options = {
  absWorkingDir: root,
  chunkNames: "chunk-[hash]",
  bundle: true,
  splitting: true,
  packages: "external",
  platform: "node",
  target: "node20.19",
  format: "esm",
  loader: { ".sh": "text" },
  define: { QUORATE_BUILD: JSON.stringify({ version, time: Date.now() }) },
};

const daemon = await bundleWith(root, "daemon", IN_DAEMON, {
  ...options,
  entryPoints: {
    ...PROBE,
    daemon: "packages/core/src/daemon/main.ts",
    "driver-host": "packages/core/src/daemon/driver-host.ts",
    "drivers/ssh": "packages/driver-ssh/src/index.ts",
    "drivers/vm": "packages/driver-vm/src/index.ts",
    "drivers/docker": "packages/driver-docker/src/index.ts",
  },
  outdir: dist,
  // The inlined CommonJS packages call `require`, which an ES module lacks.
  banner: {
    js: 'import { createRequire as requireAt } from "node:module"; const require = requireAt(import.meta.url);',
  },
});

// One CommonJS file, since the inlined oclif uses `require` and `__dirname`.
const cli = await bundleWith(root, "cli", IN_CLI, {
  ...options,
  entryPoints: ["packages/cli/src/main.ts"],
  outfile: join(dist, "cli.cjs"),
  format: "cjs",
  splitting: false,
  minify: true,
  lineLimit: 200,
  banner: { js: '"use strict"; const bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
  define: { ...options.define, "import.meta.url": "bundleUrl" },
});

for (const name of existsSync(dist) ? readdirSync(dist) : []) rmSync(join(dist, name), { recursive: true });
for (const { path, contents } of [...daemon, ...cli]) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
}
await buildSdk(root, join(dist, "sdk"), options);
cpSync(join(root, STARTER), join(dist, "starter"), { recursive: true });
writeFileSync(stamp, sources);
