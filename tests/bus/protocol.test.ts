import { createInbox } from "nats";
import { afterAll, beforeAll, expect, test } from "vitest";
import { METHODS } from "../../packages/sdk/src/internal.ts";
import { askOn, connectWith, listen, refusedCreate, withoutEngine } from "../support/bus.ts";
import { eventually } from "../support/cluster.ts";
import { describeWith } from "../support/needs.ts";
import { userForSuite } from "../support/user.ts";

describeWith(["nats-server"], "a scripted client", () => {
  const user = withoutEngine(userForSuite());
  let bus: Awaited<ReturnType<typeof connectWith>>;
  const ask = (method, body) => askOn(bus, method, body);

  beforeAll(async () => {
    bus = await connectWith(await user.json("daemon", "env"));
  });
  afterAll(() => bus.close());

  async function restartDaemon() {
    await user.quorate("daemon", "stop");
    await user.quorate("daemon", "start");
    await eventually(() => bus.request("quorate.v1.daemon.status"), 30_000);
  }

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

  test("finds the daemon as a NATS service, with every request and how often it failed", async () => {
    const services = bus.services.client({ maxWait: 5000, maxMessages: 1, strategy: "count" });
    const first = async (answers) => {
      for await (const answer of await answers) return answer;
    };
    const { id, ...ping } = await first(services.ping());
    expect(ping).toMatchObject({ type: "io.nats.micro.v1.ping_response", name: "quorate" });
    const info = await first(services.info("quorate", id));
    expect(info.endpoints.map(({ subject }) => subject)).toEqual(METHODS.map((method) => `quorate.v1.${method}`));
    const { endpoints } = await first(services.stats("quorate"));
    expect(endpoints.find(({ name }) => name === "cluster-apply")).toMatchObject({
      num_requests: 3,
      num_errors: 3,
      last_error: "invalid-spec",
    });
  });

  test("gets an operation at once, its events live, and the defaults of the config file", async () => {
    const live = await listen(bus, "quorate.v1.events.scripted.*");
    const { operation } = await ask("cluster.apply", { spec: { name: "scripted" } });
    expect(operation).toMatchObject({ kind: "create", state: "running" });

    const ended = (await ask("operation.wait", { id: operation.id })).operation;
    expect(ended).toMatchObject({
      state: "refused",
      error: { code: "docker-unreachable", message: expect.stringContaining("absent.sock") },
    });
    expect(await ask("cluster.list", {})).toMatchObject({ clusters: [] });
    await bus.flush();
    expect(live.map((message) => message.json())).toMatchObject([
      { seq: 1, type: "operation.started", clusterId: operation.clusterId },
      { seq: 2, type: "operation.ended" },
    ]);
  });

  test("replays events from any number or time, also after the daemon's restart", async () => {
    await restartDaemon();
    const { events } = await ask("event.list", { name: "scripted" });
    expect(events).toHaveLength(2);
    expect(await ask("event.list", { name: "scripted", after: 1 })).toEqual({ events: [events[1]], more: false });
    const since = new Date(Date.parse(events[0].time) + 1).toISOString();
    expect((await ask("event.list", { name: "scripted", since })).events).toEqual([events[1]]);
    expect(await user.json("events", "scripted", "--after", "1")).toMatchObject({ events: [events[1]] });
  });

  test("never sees the events of an earlier cluster of the same name", async () => {
    const { clusterId } = await refusedCreate(bus, "scripted");
    const { events } = await ask("event.list", { name: "scripted" });
    expect(events).toMatchObject([1, 2].map((seq) => ({ clusterId, seq })));
  });

  test("starts one operation with a request that it repeats at once, later, and after a restart", async () => {
    const request = { requestId: "once", spec: { name: "repeated", servers: 3 } };
    const inbox = createInbox();
    const replies = await listen(bus, inbox);
    for (let count = 0; count < 10; count++)
      bus.publish("quorate.v1.cluster.create", JSON.stringify(request), { reply: inbox });
    await eventually(() => expect(replies).toHaveLength(10));
    const [id, ...others] = new Set(replies.map((reply) => reply.json().operation.id));
    expect(others).toEqual([]);

    await ask("operation.wait", { id });
    const same = { operation: { id, state: "refused", requestId: "once" } };
    expect(await ask("cluster.create", request)).toMatchObject(same);
    await restartDaemon();
    expect(await ask("cluster.create", { spec: { servers: 3, name: "repeated" }, requestId: "once" })).toMatchObject(
      same,
    );
    expect((await ask("event.list", { name: "repeated" })).events).toMatchObject([
      { operation: id },
      { operation: id },
    ]);
  });

  test("cannot use a request's id for another request", async () => {
    expect(await ask("cluster.create", { requestId: "once", spec: { name: "another" } })).toMatchObject({
      error: { code: "request-id-reused", refused: true },
    });
  });

  test("gets the same password when it repeats the request for a user", async () => {
    const request = { requestId: "lost", name: "eyes", role: "viewer" };
    const { env } = await ask("user.add", request);
    expect(await ask("user.add", request)).toMatchObject({ env: { NATS_PASSWORD: env.NATS_PASSWORD } });
  });

  test("loses only the oldest events to the limit in the config file", async () => {
    user.write("home/config.yaml", {
      events: { megabytes: 0.01 },
      defaults: { docker: { host: user.env.DOCKER_HOST } },
    });
    await restartDaemon();
    for (let count = 0; count < 20; count++) await refusedCreate(bus, `filler-${count}`);
    expect(await ask("event.list", { name: "filler-0" })).toMatchObject({ error: { code: "not-found" } });
    expect((await ask("event.list", { name: "filler-19" })).events).toHaveLength(2);
  });
});
