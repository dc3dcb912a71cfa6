import { appendFileSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { headers } from "nats";
import { beforeAll, expect, test } from "vitest";
import { askOn, connectForTest, listen } from "../support/bus.ts";
import { eventually } from "../support/cluster.ts";
import { describeWith } from "../support/needs.ts";
import { addSimulatedDriver } from "../support/simulated.ts";
import { userForSuite } from "../support/user.ts";

const SECRET = "wJalrXUtnFEMI";

describeWith(["nats-server"], "the history of two admins", () => {
  const user = userForSuite();
  const envs = {};
  const file = join(user.home, "history.jsonl");
  const entries = async (...args) => (await user.json("history", ...args)).entries;
  const last = async (...args) => (await entries(...args)).at(-1);

  async function as(name, ...args) {
    const { status, stderr } = await user.try(args, { env: envs[name] });
    expect(status, stderr).toBe(0);
  }

  beforeAll(async () => {
    await addSimulatedDriver(user);
    for (const [name, role] of Object.entries({ alice: "admin", bob: "admin", eyes: "viewer" }))
      envs[name] = (await user.json("daemon", "user", "add", name, "--role", role)).env;
  });

  test("has each action under its user, with the keys that changed and no secret", async () => {
    const apply = (spec) => [
      "apply",
      "--no-merge",
      "--yes",
      "-f",
      user.write("cluster.yaml", { name: "demo", ...spec }),
    ];
    await as("alice", ...apply({ driver: "simulated", autoRepair: true }));
    const registries = [{ host: "a.test", mirrors: [`https://m.test/${SECRET}`] }];
    await as("bob", ...apply({ autoRepair: false, registries }));
    await as("alice", "exec", "demo", "server-1", "--", "mysql", `-p${SECRET}`);
    await as("bob", "kubeconfig", "demo", "--user", "deployer", "--group", "ci");
    await as("eyes", "status", "demo");
    await askOn(await connectForTest(envs.alice), "cluster.scale", { name: "demo", servers: 2 });

    expect(await entries("demo")).toMatchObject([
      { user: "alice", action: "cluster.apply", outcome: "succeeded" },
      { user: "bob", action: "cluster.apply", outcome: "succeeded", keys: expect.arrayContaining(["autoRepair"]) },
      { user: "alice", action: "machine.exec", outcome: "succeeded", exitCode: 0, details: { program: "mysql" } },
      { user: "bob", action: "cluster.kubeconfig", details: { credential: { user: "deployer", groups: ["ci"] } } },
      { user: "alice", action: "cluster.scale", outcome: "refused", error: expect.any(String) },
    ]);
    expect((await entries("--user", "client")).map(({ action, details }) => `${action} ${details?.name}`)).toContain(
      "user.add bob",
    );
    const text = readFileSync(file, "utf8");
    for (const secret of [SECRET, envs.bob.NATS_PASSWORD, "LS0tLS1CRUdJTi"]) expect(text).not.toContain(secret);
    expect(statSync(file).mode & 0o777).toBe(0o600);
  });

  test("takes no name from a connection, a header, an inbox, a field or a subject", async () => {
    const bob = await connectForTest(envs.bob, { name: "alice" });
    const claims = headers();
    claims.set("Nats-Request-Info", JSON.stringify({ user: "alice", acc: "alice" }));
    const before = (await entries("--user", "alice")).length;
    const body = JSON.stringify({ name: "forged" });
    bob.publish("quorate.v1.cluster.delete", body, { headers: claims, reply: "_INBOX_alice.x" });
    await eventually(async () =>
      expect(await entries("forged")).toMatchObject([{ user: "bob", outcome: "succeeded" }]),
    );
    expect(await askOn(bob, "cluster.delete", { name: "forged", user: "alice" })).toMatchObject({
      error: { code: "bad-request" },
    });
    for (const name of ["alice", "bob"])
      await expect(bob.request(`quorate.v1.as.${name}.cluster.delete`, body)).rejects.toThrow(/Permissions Violation/i);
    expect(await entries("--user", "alice")).toHaveLength(before);
  });

  test("has a repeated request once, and another user's copy of it again", async () => {
    const request = { name: "again", requestId: "same" };
    for (const name of ["alice", "alice", "bob"])
      await askOn(await connectForTest(envs[name]), "cluster.forget", request);
    expect((await entries("again")).map(({ user }) => user)).toEqual(["alice", "bob"]);
  });

  test("keeps one admin's connection whole while another is added and removed", async () => {
    const alice = await connectForTest(envs.alice, { reconnect: false });
    const heard = await listen(alice, "quorate.v1.events.>");
    await user.quorate("daemon", "user", "add", "carol", "--role", "admin");
    await user.quorate("daemon", "user", "remove", "carol");
    const { operation } = await askOn(alice, "cluster.apply", { spec: { name: "demo" } });
    await askOn(alice, "operation.wait", { id: operation.id });
    expect(await last("demo")).toMatchObject({ id: operation.id, user: "alice" });
    expect(heard.filter((message) => message.json().type === "operation.ended")).toHaveLength(1);
  });

  test("outlives the cluster, and a line that a crash has cut short", async () => {
    await as("bob", "delete", "demo", "--yes");
    await user.quorate("daemon", "stop");
    appendFileSync(file, '{"id":"torn","ti');
    await user.try(["forget", "demo", "--yes"]);
    await user.quorate("daemon", "user", "remove", "alice");
    expect(await user.json("history", "--limit", "1")).toMatchObject({
      entries: [{ action: "user.remove" }],
      damaged: 1,
    });
    expect((await user.try(["history", "demo"], { env: envs.eyes })).stdout).toMatch(/bob +cluster\.delete +succeeded/);
  });
});
