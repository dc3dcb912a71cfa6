import { nodesOf } from "@quorate/sdk/internal";
import { expect, test } from "vitest";
import { builtCluster, healthy } from "./cluster.fixture.ts";
import { labelsOn } from "./labels.ts";

const given = { labels: { zone: "a" }, taints: [{ key: "db", value: "main", effect: "NoSchedule" }] };
const record = builtCluster({ agents: [{ name: "db", ...given }] });
const [server, agent] = nodesOf(record.spec);
const { kubeNodes } = healthy(record);

test("an adopted node keeps the labels and taints that Quorate gave it, and no others become Quorate's", () => {
  const node = kubeNodes.get("db");
  expect(labelsOn(record.spec, agent, { ...node, labels: { ...node.labels, mine: "" } })).toEqual(given);
  expect(labelsOn(record.spec, server, kubeNodes.get(server.name))).toEqual({});
});

test("a hand-built server that takes workloads goes on taking them", () => {
  expect(labelsOn(record.spec, server, { labels: {}, annotations: {}, taints: [] })).toEqual({ taints: [] });
});
