import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { Client, replayEvents } from "../../packages/sdk/src/index.ts";
import { askOn, connectForTest, withoutEngine } from "../support/bus.ts";
import { eventually } from "../support/cluster.ts";
import { faultyDriver } from "../support/drivers.ts";
import { natsClusterForSuite } from "../support/nats-cluster.ts";
import { describeWith } from "../support/needs.ts";
import { userForSuite, userForTest } from "../support/user.ts";

describeWith(["nats-server"], "a daemon that joins a NATS cluster", () => {
  const cluster = natsClusterForSuite(() => user);
  const user = withoutEngine(userForSuite());

  async function typedClient() {
    const { NATS_URL: url, NATS_USER, NATS_PASSWORD: password } = await user.json("daemon", "env");
    const client = await Client.connect({ url, user: NATS_USER, password });
    onTestFinished(() => client.close());
    return client;
  }

  test("runs no server, and keeps its events on all three, also across a restart", async () => {
    expect((await user.try(["create", "kept"])).stderr).toContain("docker-unreachable");
    await user.quorate("daemon", "stop");
    expect((await user.json("daemon", "start")).nats.pid).toBeNull();
    const manager = await (await connectForTest(await user.json("daemon", "env"))).jetstreamManager();
    expect(await manager.streams.info("QUORATE_EVENTS_V1")).toMatchObject({
      config: { num_replicas: 3, max_bytes: 128 * 2 ** 20, max_age: 30 * 86_400e9 },
      state: { messages: 2 },
    });
  });

  test("is the only one there", async () => {
    const second = userForTest();
    mkdirSync(second.home);
    second.write("home/config.yaml", readFileSync(`${user.home}/config.yaml`));
    const { status, stderr } = await second.try(["daemon", "start"]);
    expect([status, stderr]).toEqual([2, expect.stringContaining(`Another daemon answers`)]);
  });

  test("gives a new user's entry for the servers, which then enforce its role", async () => {
    const { env, serverEntry } = await user.json("daemon", "user", "add", "eyes", "--role", "viewer");
    await expect(connectForTest(env)).rejects.toThrow(/Authorization/i);
    cluster.users.push(serverEntry);
    await cluster.configure();
    const eyes = await eventually(() => connectForTest(env, { noRandomize: true }), 30_000);
    expect(await askOn(eyes, "cluster.list")).toMatchObject({ clusters: [] });
    await expect(askOn(eyes, "cluster.delete", { name: "kept" })).rejects.toThrow(/Permissions Violation/i);
    expect(await user.json("daemon", "user", "remove", "eyes")).toEqual({ removed: true, enforced: false });
  });

  test("has an admin's requests under its name, and takes none without", async () => {
    const { env, serverEntry } = await user.json("daemon", "user", "add", "alice", "--role", "admin");
    cluster.users.push(serverEntry);
    await cluster.configure();
    const alice = await eventually(() => connectForTest(env, { noRandomize: true }), 30_000);
    for (const method of ["cluster.delete", "as.client.cluster.delete"])
      await expect(askOn(alice, method, { name: "kept" })).rejects.toThrow(/Permissions Violation/i);
    await user.try(["create", "kept"], { env });
    expect((await user.json("history", "kept")).entries.map((entry) => entry.user)).toEqual(["client", "alice"]);
  });

  test("sends a reply that is past the megabyte in parts, to a client that takes parts", async () => {
    const long = `settings: z.object({ note: z.string().describe("n".repeat(600_000)) })`;
    for (const name of ["one", "two"])
      await user.quorate("driver", "add", user.write(`${name}.mjs`, faultyDriver(name, long)));
    const client = await typedClient();
    expect(await askOn(client.connection, "driver.list")).toMatchObject({ error: { code: "reply-too-large" } });
    const { drivers } = await client.request("driver.list", {});
    const notes = drivers.flatMap(({ description }) => description?.settings.properties.note.description.length ?? []);
    expect(notes).toEqual([600_000, 600_000]);
    await expect(client.request("cluster.create", { spec: "s".repeat(2 ** 20) })).rejects.toThrow(
      /over the bus's limit/,
    );
  });

  test("serves a client that was connected to a server that hangs", async () => {
    const client = await typedClient();
    cluster.nodes[0].child.kill("SIGSTOP");
    const { operation } = await client.request("cluster.create", { spec: { name: "after" } });
    expect(await client.wait(operation)).toMatchObject({ state: "refused" });
    await eventually(async () => {
      const types = [];
      for await (const { type } of replayEvents(client, { name: "after" })) types.push(type);
      expect(types).toEqual(["operation.started", "operation.ended"]);
    }, 60_000);
    // The other servers still hold the subscriptions that the daemon had there.
    for (let count = 0; count < 20; count++) await client.probe("cluster.list", {}, 10_000);
    expect((await user.json("list")).clusters).toEqual([]);
    cluster.nodes[0].child.kill("SIGKILL");
  });
});

test("a daemon refuses to join a nats-server whose permissions can be bypassed", async () => {
  const server = createServer((socket) => {
    socket.on("error", () => undefined).write('INFO {"version":"2.11.3","proto":1,"headers":true}\r\n');
    socket.on("data", (data) => data.includes("PING") && socket.write("PONG\r\n"));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const user = userForTest();
  mkdirSync(user.home);
  user.write("home/config.yaml", { nats: { join: { url: `nats://127.0.0.1:${server.address().port}` } } });
  expect((await user.try(["daemon", "start"])).stderr).toMatch(/2\.11\.15 or later is needed.*\[no-nats-server\]/);
});
