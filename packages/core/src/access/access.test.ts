import { X509Certificate } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { parse } from "yaml";
import { retryRevocations, revocationTrouble } from "../monitor/revocations.ts";
import { savedCluster } from "../store/record.fixture.ts";
import { Access } from "./access.ts";
import { sharedAddress } from "./address.ts";
import { Ledger } from "./ledger.ts";

const record = await savedCluster();
const { signal } = new AbortController();

/** An API that keeps bindings, and daemons of one state folder that talk to it. */
function site() {
  const folder = mkdtempSync(join(tmpdir(), "quorate-access-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const api = { up: true, bindings: [] };
  const kube = {
    get: async () => ({ items: api.bindings }),
    async send({ method, path, body }) {
      const others = api.bindings.filter(({ metadata }) => !path.endsWith(metadata.name));
      api.bindings = method === "POST" ? [...others, JSON.parse(body)] : others;
    },
  };
  const session = {
    timeoutScale: 1,
    listMachines: async () => undefined,
    readyServer: async () => (api.up ? "server-1" : Promise.reject(new Error("no server answers"))),
    machine: () => ({ address: "10.0.0.11" }),
    kube: () => kube,
    close: () => undefined,
  };
  const daemon = async (home = "own") =>
    new Access({ open: async () => session }, await Ledger.open(join(folder, `${home}.json`), console));
  const bound = () => api.bindings.map(({ subjects }) => subjects[0].name.split("#")[0]);
  return { api, kube, daemon, bound };
}

const grant = (access, user, more) => access.grant(record, { user, role: "view", ...more }, "boss");

test("a grant's certificate has no group, and a name that only its own binding has", async () => {
  const { api, daemon } = site();
  const { kubeconfig } = await grant(await daemon(), "alice@example.com", { server: "https://nat.example.com:443" });
  const { users, clusters } = parse(kubeconfig);
  const { subject } = new X509Certificate(atob(users[0].user["client-certificate-data"]));
  expect(subject).toBe(`CN=${api.bindings[0].subjects[0].name}`);
  expect(clusters[0].cluster).toMatchObject({ server: "https://nat.example.com:443", "tls-server-name": "kubernetes" });
});

test("a revocation during an outage fails, and is finished afterwards, also by the next daemon during an operation", async () => {
  const { api, daemon, bound } = site();
  const access = await daemon();
  for (const user of ["alice", "bob"]) await grant(access, user);
  api.up = false;
  await expect(access.revoke(record, "alice")).rejects.toMatchObject({ problem: { code: "revocation-pending" } });
  api.up = true;
  const stop = new AbortController();
  const busy = { ...record, operation: { state: "running" } };
  const services = { store: { list: () => [busy] }, access: await daemon(), history: { add: vi.fn() } };
  expect((await revocationTrouble(services).trouble(record)).problem).toContain("alice");
  void retryRevocations(services, stop.signal);
  await vi.waitFor(() => expect(services.history.add).toHaveBeenCalled(), 30_000).finally(() => stop.abort());
  expect([bound(), services.history.add.mock.calls]).toMatchObject([["bob"], [[{ details: { user: "alice" } }]]]);
});

test("restored data keeps the grants that are still good, and another state folder trusts none", async () => {
  const { api, kube, daemon, bound } = site();
  const access = await daemon();
  for (const user of ["alice", "bob"]) await grant(access, user);
  const snapshot = api.bindings;
  await access.revoke(record, "alice");
  api.bindings = snapshot;
  expect([await access.endUnknown(record, kube, signal), bound()]).toEqual([["alice"], ["bob"]]);
  expect(await (await daemon("other")).endUnknown(record, kube, signal)).toEqual(["bob"]);
});

test("a daemon that has adopted the cluster lists and revokes the earlier one's grants", async () => {
  const { daemon, bound } = site();
  await grant(await daemon(), "alice");
  expect(await (await daemon("other")).revoke(record, "alice")).toMatchObject([{ user: "alice", grantedBy: "boss" }]);
  expect(bound()).toEqual([]);
});

test("a grant is not listed once it has expired, or its CA is rotated out", async () => {
  const { daemon } = site();
  const access = await daemon();
  await grant(access, "brief", { ttlMs: 60_000 });
  await grant(access, "lasting");
  expect(await access.list(await savedCluster())).toEqual([]);
  vi.setSystemTime(Date.now() + 120_000);
  onTestFinished(() => void vi.useRealTimers());
  expect(await access.list(record)).toMatchObject([{ user: "lasting" }]);
});

test("a bus admin has one credential, also in an outage, and a new one once that is revoked", async () => {
  const { api, daemon } = site();
  const access = await daemon();
  const { cert } = await access.own(record, "alice");
  api.up = false;
  expect(await access.own(record, "alice")).toMatchObject({ cert });
  const renewed = { ...record, authorities: { ...record.authorities, admin: { cert: "another" } } };
  expect(await access.own(renewed, "alice")).toMatchObject({ cert });
  await expect(access.own(record, "bob")).rejects.toThrow("no server answers");
  api.up = true;
  await access.revoke(record, "alice");
  expect((await access.own(record, "alice")).cert).not.toBe(cert);
});

test("removing a bus admin fails while its grant cannot be ended, and ends one that another daemon made", async () => {
  const { api, daemon, bound } = site();
  const access = await daemon();
  for (const user of ["alice", "bob"]) await access.own(record, user);
  await grant(access, "alice", { role: "admin" });
  await (await daemon("other")).endOwn("alice", [record]);
  expect(bound()).toEqual(["bob", "alice"]);
  api.up = false;
  await access.endOwn("nobody", [record]);
  await expect(access.endOwn("bob", [record])).rejects.toThrow("bob's access to demo is not ended yet");
});

test.each([
  ["a floating address", { api: { vip: "10.0.0.2" } }, "https://10.0.0.2:6443", undefined],
  ["hosts with no endpoint", { borrowed: true, exposed: false }, "https://10.0.0.11:6443", /names cp1 alone/],
  ["Docker", {}, "https://127.0.0.1:20000", /ssh -N -L 20000:127.0.0.1:20000/],
])("a colleague's address for %s is not the daemon's own tunnel, or says so", (_what, { api, ...more }, url, note) => {
  const cluster = { ...record, ...more, access: "forwarded", spec: { ...record.spec, api } };
  expect(sharedAddress(cluster, { name: "cp1", address: "10.0.0.11" })).toEqual({
    server: url,
    notes: note ? [expect.stringMatching(note)] : [],
  });
});
