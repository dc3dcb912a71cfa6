import { test } from "vitest";
import { expectCluster, INSTALLS } from "../support/installed.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";

describeWith(
  [...CLUSTERS, "the installed package", "deno"],
  "the package, installed from a git URL outside the checkout",
  () => {
    const bin = `${INSTALLS}/git/lib/node_modules/quorate/bin/quorate.js`;
    test("creates a cluster, on Deno", () =>
      expectCluster(["deno", "run", "-A", "--node-modules-dir=manual", bin], /^deno 2/));
  },
);
