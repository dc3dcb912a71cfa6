import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { eventually } from "./cluster.ts";

export const exampleFile = (name) => fileURLToPath(new URL(`../../examples/${name}`, import.meta.url));

export const pageAt = async (port) =>
  (
    await (
      await fetch(`http://127.0.0.1:${port}`, { signal: AbortSignal.timeout(3000), headers: { connection: "close" } })
    ).text()
  ).trim();

export const awaitPage = (port, text) => eventually(async () => expect(await pageAt(port)).toBe(text));

/** A pod of one container, which is waited for. */
export async function runPod(user, name, container, more = {}) {
  const spec = { terminationGracePeriodSeconds: 0, containers: [{ name, ...container }], ...more };
  await user.kubectl(
    "apply",
    "-f",
    user.write("pod.yaml", { apiVersion: "v1", kind: "Pod", metadata: { name, labels: { name } }, spec }),
  );
  await user.kubectl("wait", "--for=condition=Ready", `pod/${name}`, "--timeout=90s").catch(async () => {
    throw new Error(await user.kubectl("describe", "pod", name));
  });
}
