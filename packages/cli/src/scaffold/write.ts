import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { archiveOf, errnoOf, failure, fileFault, ifAbsent, refusal } from "@quorate/sdk/internal";

/** A path in dist/, beside the CLI's bundle. */
const built = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

const TOOLS = ["@types/node", "typescript", "vitest"];

async function filesIn(folder: string): Promise<[string, string][]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
  return Promise.all(paths.sort().map(async (path) => [relative(folder, path), await readFile(path, "utf8")]));
}

/** The SDK as `npm pack` would give it. */
async function packedSdk(): Promise<Buffer> {
  const files = await filesIn(built("sdk"));
  return gzipSync(
    await archiveOf(files.map(([path, content]) => ({ path: `/package/${path}`, content, mode: 0o644 }))),
  );
}

async function packageOf(name: string): Promise<[string, string | Buffer][]> {
  const { version, engines, devDependencies } = JSON.parse(await readFile(built("../package.json"), "utf8"));
  const sdk = `vendor/quorate-sdk-${version}.tgz`;
  const manifest = {
    ...{ name: `quorate-driver-${name}`, version: "0.1.0", type: "module", engines },
    ...{ exports: "./dist/index.js", files: ["dist"] },
    scripts: { prepare: "tsc", build: "tsc", test: "tsc && vitest run --reporter verbose" },
    dependencies: { "@quorate/sdk": `file:${sdk}` },
    // The SDK is not on npm, so the driver's package must carry it.
    bundleDependencies: ["@quorate/sdk"],
    devDependencies: Object.fromEntries(TOOLS.map((tool) => [tool, devDependencies[tool]])),
  };
  // The starter's `.gitignore` is stored without its dot, since npm leaves that file out of a package.
  const starter = (await filesIn(built("starter"))).map(([path, text]): [string, string] => [
    path.replace(/^gitignore$/, ".gitignore"),
    text.replaceAll("DRIVER_NAME", name),
  ]);
  return [...starter, ["package.json", `${JSON.stringify(manifest, null, 2)}\n`], [sdk, await packedSdk()]];
}

/** Writes a new driver's package, and gives the paths of its files. */
export async function scaffold(folder: string, name: string): Promise<string[]> {
  const hint = "Name a new or empty folder.";
  const present = await readdir(folder)
    .catch(ifAbsent)
    .catch((error: unknown) => {
      const cause = errnoOf(error) === "ENOTDIR" ? "it is not a folder" : fileFault(error);
      throw refusal("unwritable-file", `Cannot use ${folder}: ${cause}`, hint);
    });
  if (present?.length) throw refusal("folder-not-empty", `${folder} is not empty: it holds ${present[0]}`, hint);
  const files = await packageOf(name);
  try {
    for (const [path, content] of files) {
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await writeFile(join(folder, path), content, { flag: "wx" });
    }
  } catch (error) {
    throw failure("unwritable-file", `Cannot write ${folder}: ${fileFault(error)}`, hint);
  }
  return files.map(([path]) => path);
}
