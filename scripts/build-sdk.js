// Makes the installable `@quorate/sdk` from the workspace's package: its public entries, their types, and a manifest.
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { build } from "esbuild";

/** Each public entry: its name in `exports`, its file, and its source. */
const ENTRIES = [
  { subpath: ".", out: "index", source: "index" },
  { subpath: "./conformance", out: "conformance", source: "conformance/index" },
  { subpath: "./vitest", out: "vitest", source: "conformance/vitest" },
];
export const PROBE = { "conformance-probe": "packages/sdk/src/conformance/probe.ts" };

/**
 * @param {string} root
 * @param {string} outdir
 * @param {import("esbuild").BuildOptions} options
 */
export async function buildSdk(root, outdir, options) {
  const entries = Object.fromEntries(ENTRIES.map(({ out, source }) => [out, `packages/sdk/src/${source}.ts`]));
  const { metafile } = await build({ ...options, entryPoints: { ...entries, ...PROBE }, outdir, metafile: true });
  const tsc = [join(root, "node_modules/typescript/bin/tsc"), "--project", "tsconfig.sdk.json"];
  execFileSync(process.execPath, [...tsc, "--outDir", join(outdir, "types")], { cwd: root, stdio: ["ignore", 2, 2] });

  /** @param {string} folder */
  const manifestIn = (folder) => JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));
  const { version, engines, dependencies, devDependencies } = manifestIn(".");
  const { name, description, license, type } = manifestIn("packages/sdk");
  const imported = Object.values(metafile.outputs)
    .flatMap(({ imports }) => imports)
    .filter(({ external, path }) => external && !isBuiltin(path))
    .map(({ path }) => path.match(/^(@[^/]+\/)?[^/]+/)?.[0]);
  const manifest = {
    ...{ name, version, description, license, type, engines },
    exports: Object.fromEntries(
      ENTRIES.map(({ subpath, out, source }) => [subpath, { types: `./types/${source}.d.ts`, default: `./${out}.js` }]),
    ),
    dependencies: Object.fromEntries(Object.entries(dependencies).filter(([each]) => imported.includes(each))),
    peerDependencies: { "@types/node": ">=20", vitest: devDependencies.vitest },
    peerDependenciesMeta: { vitest: { optional: true } },
  };
  writeFileSync(join(outdir, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  copyFileSync(join(root, "LICENSE"), join(outdir, "LICENSE"));
  copyFileSync(join(root, "packages/sdk/README.md"), join(outdir, "README.md"));
}
