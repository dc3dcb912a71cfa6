import { z } from "@quorate/sdk/internal";
import { expect, test } from "vitest";
import { builtCluster } from "../../cluster/cluster.fixture.ts";
import { specForExisting } from "./spec.ts";

const machineSettings = z.object({ host: z.string().optional() });
const driver = { name: "own", supplies: "borrowed", settings: z.object({}), machineSettings };
const drivers = { names: async () => ["own"], get: async () => driver };
const hosts = (...names) => names.map((name) => ({ name, machine: { host: name } }));

function applied(part, stored = {}) {
  const record = builtCluster({ driver: { name: "own" }, servers: hosts("a"), ...stored });
  return specForExisting({ name: record.spec.name, ...part }, { ...record, borrowed: true }, drivers);
}

test("takes two servers where the stored etcd is external", async () => {
  const etcd = { external: { endpoints: ["https://e:2379"], caFile: "/a", certFile: "/b", keyFile: "/c" } };
  expect((await applied({ servers: ["a", "b"] }, { etcd })).servers).toEqual(hosts("a", "b"));
  await expect(applied({ servers: ["a", "b"] })).rejects.toThrow("1 fault");
});

test("measures a renewal's margin against the stored validity", async () => {
  const certificates = { renewBefore: "300d" };
  const kubeadm = { clusterConfiguration: { certificateValidityPeriod: "43800h" } };
  expect(await applied({ certificates }, { kubeadm })).toMatchObject({ certificates });
  await expect(applied({ certificates })).rejects.toThrow("1 fault");
});

test("keeps the host of a node that is only named, and wants one for a new node", async () => {
  const labels = { zone: "b" };
  expect((await applied({ servers: [{ name: "a", labels }] })).servers).toEqual([{ ...hosts("a")[0], labels }]);
  await expect(applied({ agents: [{ name: "new" }] })).rejects.toMatchObject({
    problem: { findings: [{ path: "agents[0]", message: "needs `host`" }] },
  });
});
