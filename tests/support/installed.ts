import { expect } from "vitest";
import { userForTest } from "./user.ts";

/** Where scripts/with-package has put things. */
export const INSTALLS = process.env.QUORATE_INSTALLS;

export async function expectCluster(command, runtime) {
  const user = userForTest(command);
  expect((await user.json("create", "test-installed")).cluster.phase).toBe("Ready");
  await user.kubectl("wait", "--for=condition=Ready", "--timeout=0", "node/test-installed-server-1");
  expect((await user.try(["exec", "test-installed", "server-1", "--", "cat"], { input: "through" })).stdout).toBe(
    "through",
  );
  expect((await user.json("daemon", "status")).runtime).toMatch(runtime);
  expect((await user.json("delete", "test-installed", "--yes")).operation.state).toBe("succeeded");
}
