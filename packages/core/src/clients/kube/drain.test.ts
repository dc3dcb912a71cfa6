import { within } from "@quorate/sdk/internal";
import { expect, test } from "vitest";
import type { Connection, Request } from "../connection.ts";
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
  } as unknown as Connection);

test("a drain ends although each evicted pod is replaced on the same node", async () => {
  const evicted: string[] = [];
  const kube = clientOf(({ method, body }) => {
    if (method === "POST") evicted.push(JSON.parse(String(body)).deleteOptions.preconditions.uid);
    return { items: [pod(`operator-${evicted.length}`, "ReplicaSet")] };
  });
  await within(4000, undefined, (signal) => drainNode(async () => kube, "agent-1", true, { signal, progress() {} }));
  expect(evicted).toEqual(["operator-0"]);
});

const node = (name: string, ...taints: object[]) => ({
  metadata: { name },
  spec: { taints },
  status: { conditions: [{ type: "Ready", status: "True" }] },
});

async function evictedOf(pods: ReturnType<typeof pod>[], nodes: object[] = []): Promise<string[]> {
  const evicted: string[] = [];
  const kube = clientOf(({ method, path, body }) => {
    if (method === "POST") evicted.push(JSON.parse(String(body)).metadata.name);
    return {
      items: path.startsWith("/api/v1/nodes?")
        ? nodes
        : pods.filter(({ metadata }) => !evicted.includes(metadata.name)),
    };
  });
  await within(4000, undefined, (signal) => drainNode(async () => kube, "server", true, { signal, progress() {} }));
  return evicted;
}

test.each([
  ["dedicated", ["web"]],
  ["tolerated", ["coredns", "web"]],
])("CoreDNS is evicted only for a node that takes it, here one with the taint %s", async (key, evicted) => {
  const dns = pod("coredns", "ReplicaSet", { spec: { tolerations: [{ key: "tolerated", operator: "Exists" }] } });
  Object.assign(dns.metadata, { namespace: "kube-system", labels: { "k8s-app": "kube-dns" } });
  const nodes = [node("server"), node("agent", { key, value: "database", effect: "NoSchedule" })];
  expect(await evictedOf([dns, pod("web", "ReplicaSet")], nodes)).toEqual(evicted);
});

test("a drain does not wait for the finalizer of a pod that has ended", async () => {
  const stuck = pod("stuck", "Job", { status: { phase: "Failed" } });
  Object.assign(stuck.metadata, { deletionTimestamp: "2020-01-01T00:00:00Z", finalizers: ["example.com/never"] });
  expect(await evictedOf([stuck])).toEqual([]);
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
