import { expect, test } from "vitest";
import { KubeClient } from "./client.ts";
import { listNodes } from "./nodes.ts";
import { volumesOnly } from "./volumes.ts";

const { signal } = new AbortController();
const NAMES = Array.from({ length: 450 }, (_, index) => `n${index}`);

/** An API that gives a list only in pages, each with a token that needs escaping. */
function paging(items: object[]): KubeClient {
  const send = async ({ path }: { path: string }) => {
    const query = new URL(path, "https://api").searchParams;
    const from = Number(query.get("continue")?.split("+&")[1] ?? 0);
    const to = from + Number(query.get("limit") ?? Number.NaN);
    const metadata = to < items.length ? { continue: `after+&${to}` } : {};
    return { status: 200, body: JSON.stringify({ metadata, items: items.slice(from, to) }) };
  };
  return new KubeClient({ send } as never);
}

test("lists the Nodes of every page", async () => {
  const kube = paging(NAMES.map((name) => ({ metadata: { name }, spec: {}, status: {} })));
  expect([...(await listNodes(kube, signal)).keys()]).toEqual(NAMES);
});

test("finds a node's volumes on every page", async () => {
  const volumeOn = (node: string) => ({
    metadata: { name: `on-${node}` },
    spec: {
      nodeAffinity: { required: { nodeSelectorTerms: [{ matchFields: [{ operator: "In", values: [node] }] }] } },
    },
  });
  expect(await volumesOnly(paging(NAMES.map(volumeOn)), ["n0", "n449"], signal)).toEqual(["on-n0", "on-n449"]);
});
