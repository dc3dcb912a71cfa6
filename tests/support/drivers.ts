// Third-party drivers, written as their authors would: against the built SDK alone.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { eventually } from "./cluster.ts";
import { start } from "./run.ts";

export const built = (path) => JSON.stringify(new URL(`../../dist/${path}`, import.meta.url).href);

/** A driver that gets as far as `ensure`, and there does as its setting `fault` says. It makes no machine. */
export const faultyDriver = (name, more = "") => `
import { defineDriver, failure, needsCredentials, z } from ${built("sdk/index.js")};

let faded = false;
const faults = {
  refuse: () => Promise.reject(failure("no-rack", "The rack is full", "Buy another.")),
  fade: () => (faded = true) && Promise.reject(failure("timeout", "timed out")),
  throw: () => undefined.machine,
  crash: () => new Promise(() => setTimeout(() => undefined.timer)),
  exit: () => new Promise(() => setTimeout(process.exit, 100, 7)),
  lie: async () => ({ name: 3 }),
  hang: ({ signal }) => new Promise((_resolve, reject) => signal.addEventListener("abort", () => reject(signal.reason))),
};
export default defineDriver({
  name: ${JSON.stringify(name)},
  apiVersion: 1,
  get supplies() {
    if (faded) throw failure("driver-away", "It is cut off");
    return "equipped";
  },
  exposes: true,
  settings: z.object({
    fault: z.enum(Object.keys(faults)).describe("How to fail."),
    rack: z.string().refine((rack) => rack !== "13", "is unlucky").optional(),
    row: z.string().regex(/^[a-z]+$/).optional(),
    locked: z.boolean().optional(),
  }),
  machineSettings: z.object({ shelf: z.number().optional() }),
  open: ({ settings, secrets }) => ({
    async check() {
      const need = { secret: "QUORATE_${name.toUpperCase()}__TOKEN", prompt: "Token:" };
      if (settings.locked && !secrets.get(need.secret)) throw needsCredentials("It is locked", "Set the token.", [need]);
      return [];
    },
    list: async () => [],
    release: async () => undefined,
    expose: async () => ({ host: "192.0.2.1", port: 6443 }),
    ensure(machine, call) {
      call.progress(\`making \${machine} with the secrets [\${[...secrets.keys()]}]\`);
      call.signal.addEventListener("abort", () => console.log("aborted"));
      return faults[process.env.FAULT ?? settings.fault](call);
    },
  }),
  ${more}
});
`;

export function writePackage(user, folder, source) {
  mkdirSync(join(user.folder, folder), { recursive: true });
  user.write(`${folder}/package.json`, JSON.stringify({ type: "module", exports: { ".": { import: "./main.js" } } }));
  return user.write(`${folder}/main.js`, source);
}

/** Serves the module's driver from a process of its own, which `kill` ends as a crash would. */
export function serve(user, module, env) {
  const script = `
    import { serveDriver } from ${built("sdk/index.js")};
    import driver from ${JSON.stringify(module)};
    await (await serveDriver(driver)).closed;`;
  const { child, ended } = start(process.execPath, ["--input-type=module"], {
    input: script,
    env: { ...user.env, QUORATE_HOME: join(user.folder, "far"), ...env },
  });
  const kill = () => child.kill("SIGKILL") && ended;
  onTestFinished(kill);
  return { child, ended, kill };
}

export const stateOf = async (user, driver) =>
  (await user.json("driver", "list")).drivers.find(({ name }) => name === driver);

export const awaitReady = (user, driver) =>
  eventually(
    async () => (await stateOf(user, driver)).state === "ready" || Promise.reject(new Error("not ready")),
    60_000,
  );
