// The disk of the daemon's machine, in memory: its state folder, and the user's files.
const ROOT = "/simulated";
export const HOME = `${ROOT}/home`;
export const RECORD = `${HOME}/clusters/demo.json`;
export const USER_FOLDER = `${ROOT}/user`;

/** The site whose `disk` the product's file functions reach. */
export const mounted = { site: undefined };

const missing = (path) => Promise.reject(Object.assign(new Error(`${path} is missing`), { code: "ENOENT" }));
const below = (disk, folder) => [...disk.keys()].filter((path) => path.startsWith(`${folder}/`));

const FUNCTIONS = {
  mkdir: async () => undefined,
  syncToDisk: async () => undefined,
  stat: async ({ disk }, path) =>
    disk.has(path) ? { isFile: () => true, size: disk.get(path).length } : missing(path),
  async readFile({ disk }, path, encoding) {
    if (!disk.has(path)) return missing(path);
    return encoding ? disk.get(path) : Buffer.from(disk.get(path));
  },
  readdir: async ({ disk }, path) =>
    disk.has(path) ? missing(path) : below(disk, path).map((inner) => inner.slice(path.length + 1)),
  rm: ({ disk, wire }, path) =>
    wire.send({ what: `removing ${shown(path)}`, kind: "record" }, () => {
      for (const each of [path, ...below(disk, path)]) disk.delete(each);
    }),
  writeDurably: ({ disk, wire }, path, text) =>
    wire.send({ what: `saving ${shown(path)}`, kind: "record" }, () => void disk.set(path, text)),
};

const shown = (path) => path.slice(HOME.length + 1).replace(/[0-9a-f]{64}/, "DIGEST");

/** The module, whose functions leave real paths to the real disk. */
export function inMemory(module) {
  const diverted = Object.entries(FUNCTIONS)
    .filter(([name]) => module[name])
    .map(([name, own]) => [
      name,
      (path, ...rest) => (`${path}`.startsWith(ROOT) ? own(mounted.site, path, ...rest) : module[name](path, ...rest)),
    ]);
  return { ...module, ...Object.fromEntries(diverted) };
}
