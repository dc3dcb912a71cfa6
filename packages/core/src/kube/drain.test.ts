import { within } from "@quorate/sdk/internal";
import { expect, test } from "vitest";
import type { Link, Request } from "../link/link.ts";
import { KubeClient } from "./client.ts";
import { drainNode, podsLostOn } from "./drain.ts";

const SCRATCH = { spec: { volumes: [{ emptyDir: {} }] } };

const pod = (name: string, owner?: string, rest: object = {}) => ({
  metadata: { name, namespace: "default", uid: name, ownerReferences: owner && [{ kind: owner, controller: true }] },
  ...rest,
});

const clientOf = (answer: (request: Request) => object): KubeClient =>
  new KubeClient({
    send: async (request: Request) => ({ status: 200, body: JSON.stringify(answer(request)) }),
  } as unknown as Link);

test("a drain ends although each evicted pod is replaced on the same node", async () => {
  const evicted: string[] = [];
  const kube = clientOf(({ method, body }) => {
    if (method === "POST") evicted.push(JSON.parse(String(body)).deleteOptions.preconditions.uid);
    return { items: [pod(`operator-${evicted.length}`, "ReplicaSet")] };
  });
  await within(4000, undefined, (signal) => drainNode(async () => kube, "agent-1", true, { signal, progress() {} }));
  expect(evicted).toEqual(["operator-0"]);
});

test.each([
  [true, ["default/cache-0 (emptyDir)"]],
  [false, ["default/cache-0 (emptyDir)", "default/debug (no controller)", "default/notes (no controller, emptyDir)"]],
])("names what a drain destroys, where the node stays: %s", async (stays, lost) => {
  const items = [
    pod("notes", undefined, SCRATCH),
    pod("debug"),
    pod("cache-0", "StatefulSet", SCRATCH),
    pod("web", "ReplicaSet"),
    pod("logs", "DaemonSet", SCRATCH),
    pod("done", "Job", { ...SCRATCH, status: { phase: "Succeeded" } }),
  ];
  const kube = clientOf(() => ({ items }));
  expect(await podsLostOn(kube, ["agent-1"], stays, new AbortController().signal)).toEqual(lost);
});
