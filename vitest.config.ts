import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { fileTimes } from "./tests/support/file-times.ts";

const MINUTE = 60_000;

const project = (name, include, timeout, more) => ({
  extends: true,
  test: { name, include, testTimeout: timeout, hookTimeout: timeout, ...more },
});

/** Two clusters starting side by side starve each other's etcd on a small machine. Vitest runs these files last. */
const IN_TURN = { fileParallelism: false };

const built = (name) => fileURLToPath(new URL(`dist/sdk/${name}.js`, import.meta.url));

export default defineConfig({
  // The conformance kit starts a process of its own, which only the build has.
  resolve: { alias: { "@quorate/sdk/vitest": built("vitest"), "@quorate/sdk/conformance": built("conformance") } },
  plugins: [
    {
      name: "shell-as-text",
      load: (id) => (id.endsWith(".sh") ? `export default ${JSON.stringify(readFileSync(id, "utf8"))}` : undefined),
    },
  ],
  test: {
    maxWorkers: Math.min(availableParallelism(), 4),
    reporters: ["verbose", fileTimes],
    projects: [
      project("unit", ["packages/*/src/**/*.test.ts", "tests/conformance/*.test.ts"], MINUTE),
      project("simulation", ["tests/simulation/*.test.ts"], 2 * MINUTE, {
        setupFiles: "tests/simulation/stand-ins.ts",
      }),
      project("bus", ["tests/bus/*.test.ts"], 2 * MINUTE),
      project("cluster", ["tests/cluster/*.test.ts"], 6 * MINUTE, IN_TURN),
      project("e2e", ["tests/e2e/*.test.ts"], 10 * MINUTE, IN_TURN),
      project("slow", ["tests/slow/*.test.ts"], 60 * MINUTE, IN_TURN),
    ],
  },
});
