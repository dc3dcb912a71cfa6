// Bundling with third-party packages inside. Finding and compiling their hundreds of files would take ten times as long
// as Node takes to start.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

/** @type {(root: string, metafile: import("esbuild").Metafile) => string} */
function licencesIn(root, { inputs }) {
  const folders = Object.keys(inputs).flatMap((path) => path.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  const notices = [...new Set(folders)].map((folder) => {
    /** @type {(name: string) => string} */
    const read = (name) => readFileSync(join(root, folder, name), "utf8");
    const { name, version, license } = JSON.parse(read("package.json"));
    const texts = readdirSync(join(root, folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [`# ${name} ${version} (${license})`, ...texts.map(read)].join("\n\n");
  });
  return [...new Set(notices)].sort().join("\n\n");
}

/**
 * Returns the bundle's files, and one more with the licences of the inlined packages.
 * @param {string} root
 * @param {string} name
 * @param {string[]} inlined
 * @param {import("esbuild").BuildOptions} options
 * @returns {Promise<{ path: string, contents: Uint8Array }[]>}
 */
export async function bundleWith(root, name, inlined, options) {
  const { dependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const { outputFiles, metafile } = await build({
    ...options,
    packages: "bundle",
    external: ["typescript", ...Object.keys(dependencies).filter((each) => !inlined.includes(each))],
    metafile: true,
    write: false,
  });
  return [
    ...outputFiles,
    { path: join(root, `dist/${name}.licenses.txt`), contents: Buffer.from(licencesIn(root, metafile)) },
  ];
}
