// The CLI is one file, with the packages that every command needs inside it.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { bundleWith } from "./inline.js";

const INLINED = ["@oclif/core", "nats", "p-limit", "parse-duration", "semver", "zod"];

/** @type {import("esbuild").Plugin} */
const importApart = {
  name: "import-apart",
  setup(bundler) {
    // Code that V8 has compiled ahead cannot call `import()`. The path is from `bin`, whose `require` the bundle gets.
    bundler.onResolve({ filter: /\/import-file\.ts$/ }, () => ({ path: "../dist/import-file.js", external: true }));
  },
};

/**
 * @param {string} root
 * @param {import("esbuild").BuildOptions} options
 */
export const bundleCli = (root, options) =>
  bundleWith(root, "cli", INLINED, {
    ...options,
    entryPoints: ["packages/cli/src/main.ts"],
    outfile: join(root, "dist/cli.cjs"),
    format: "cjs",
    splitting: false,
    minify: true,
    lineLimit: 200,
    supported: { "dynamic-import": false },
    banner: { js: '"use strict"; const bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
    define: { ...options.define, "import.meta.url": "bundleUrl" },
    plugins: [importApart],
  });

/** @type {(root: string) => void} */
export function compileCli(root) {
  execFileSync(process.execPath, [join(root, "scripts/compile-cli.cjs"), "list"], { env: {}, stdio: "pipe" });
}
