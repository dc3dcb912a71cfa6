// The bus as a script sees it: nats.js, the variables of `daemon env`, and nothing of Quorate's.
import { connect } from "nats";
import { afterAll, beforeAll, expect, test } from "vitest";
import { eventually } from "../support/cluster.ts";
import { describeWith } from "../support/needs.ts";
import { userForSuite } from "../support/user.ts";

describeWith(["nats-server"], "a scripted client", () => {
  const user = userForSuite();
  user.env.DOCKER_HOST = `unix://${user.folder}/absent.sock`;
  let servers: string;
  let bus: Awaited<ReturnType<typeof connect>>;
  const ask = async (method, body) =>
    (
      await bus.request(`quorate.v1.${method}`, typeof body === "string" ? body : JSON.stringify(body), {
        timeout: 20_000,
      })
    ).json();

  beforeAll(async () => {
    const { NATS_URL, NATS_USER, NATS_PASSWORD } = await user.json("daemon", "env");
    servers = NATS_URL;
    bus = await connect({
      servers,
      user: NATS_USER,
      pass: NATS_PASSWORD,
      reconnectTimeWait: 100,
      maxReconnectAttempts: -1,
    });
  });
  afterAll(() => bus.close());

  test("needs credentials, on loopback", async () => {
    expect(servers).toMatch(/^nats:\/\/127\.0\.0\.1:/);
    await expect(connect({ servers })).rejects.toThrow(/Authorization/i);
  });

  test.each(["$JS.API.STREAM.DELETE.QUORATE_EVENTS_V1", "quorate.v1.events.demo.forged"])(
    "may not publish on %s",
    async (subject) => {
      await expect(bus.request(subject, "{}")).rejects.toThrow(/Permissions Violation/i);
    },
  );

  test.each([
    ["cluster.list", "{", "bad-request"],
    ["cluster.status", { name: "../x" }, "bad-request"],
    ["event.list", { name: "*" }, "bad-request"],
    ["cluster.status", { name: "absent" }, "not-found"],
    ["operation.get", { id: "absent" }, "not-found"],
    ["cluster.lst", {}, "unknown-method"],
    ["cluster.apply", { spec: null }, "invalid-spec"],
    ["cluster.apply", { spec: { name: "a", server: 3 } }, "invalid-spec"],
    ["cluster.apply", { spec: { name: "a", manifests: ["relative.yaml"] } }, "invalid-spec"],
  ])("is refused %s %j as %s", async (method, body, code) => {
    expect(await ask(method, body)).toMatchObject({ error: { code, refused: true } });
  });

  test("gets an operation at once, its events live, and the defaults of the config file", async () => {
    const live = [];
    bus.subscribe("quorate.v1.events.scripted.*", { callback: (_error, message) => live.push(message.json()) });
    const { operation } = await ask("cluster.apply", { spec: { name: "scripted" } });
    expect(operation).toMatchObject({ kind: "create", state: "running" });

    const ended = (await ask("operation.wait", { id: operation.id })).operation;
    expect(ended).toMatchObject({
      state: "refused",
      error: { code: "docker-unreachable", message: expect.stringContaining("absent.sock") },
    });
    expect(await ask("cluster.list", {})).toMatchObject({ clusters: [] });
    await bus.flush();
    expect(live).toMatchObject([
      { seq: 1, type: "operation.started", clusterId: operation.clusterId },
      { seq: 2, type: "operation.ended" },
    ]);
  });

  test("replays events from any point, also after the daemon's restart", async () => {
    await user.quorate("daemon", "stop");
    await user.quorate("daemon", "start");
    await eventually(
      async () => expect((await ask("event.list", { name: "scripted" })).events).toHaveLength(2),
      30_000,
    );
    expect(await ask("event.list", { name: "scripted", after: 1 })).toMatchObject({
      events: [{ seq: 2 }],
      more: false,
    });
  });

  test("never sees the events of an earlier cluster of the same name", async () => {
    const { operation } = await ask("cluster.apply", { spec: { name: "scripted" } });
    await ask("operation.wait", { id: operation.id });
    const { events } = await ask("event.list", { name: "scripted" });
    expect(events.map(({ clusterId, seq }) => [clusterId, seq])).toEqual(
      [1, 2].map((seq) => [operation.clusterId, seq]),
    );
  });
});
