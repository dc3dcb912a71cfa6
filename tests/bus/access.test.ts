import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { connect } from "nats";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { METHODS } from "../../packages/sdk/src/internal.ts";
import { askOn, connectForTest, connectWith, listen, refusedCreate, withoutEngine } from "../support/bus.ts";
import { eventually } from "../support/cluster.ts";
import { describeWith } from "../support/needs.ts";
import { userForSuite } from "../support/user.ts";

const DENIED = /Permissions Violation/i;
const FORGED = "quorate.v1.events.seen.forged";
const DROP_EVENTS = "$JS.API.STREAM.DELETE.QUORATE_EVENTS_V1";
const LOOKING = [
  "access.list",
  "certs.check",
  "cluster.list",
  "cluster.spec",
  "cluster.status",
  "daemon.status",
  "driver.list",
  "event.list",
  "history.list",
  "operation.get",
  "operation.wait",
  "snapshot.list",
];

describeWith(["nats-server"], "access to the bus", () => {
  const user = withoutEngine(userForSuite());
  const envs = {};
  const as = (name, more) => connectForTest(envs[name], more);
  let admin: Awaited<ReturnType<typeof connect>>;

  beforeAll(async () => {
    admin = await connectWith(await user.json("daemon", "env"));
    for (const [name, role] of Object.entries({ eyes: "viewer", other: "viewer", boss: "admin", metal: "driver" }))
      envs[name] = (await user.json("daemon", "user", "add", name, "--role", role)).env;
    await refusedCreate(admin, "seen");
  });
  afterAll(() => admin.close());

  async function allowedTo(bus) {
    const isDenied = (method) =>
      askOn(bus, method, "{").then(
        () => false,
        (error) => DENIED.test(error.message) || Promise.reject(error),
      );
    const denied = await Promise.all(METHODS.map(isDenied));
    return METHODS.filter((_method, index) => !denied[index]).sort();
  }

  async function expectEventsIntact() {
    const { events } = await askOn(admin, "event.list", { name: "seen" });
    expect(events.map(({ type }) => type)).toEqual(["operation.started", "operation.ended"]);
  }

  test("is refused with no credentials, or with wrong ones", async () => {
    const servers = envs.eyes.NATS_URL;
    expect(servers).toMatch(/^nats:\/\/127\.0\.0\.1:/);
    await expect(connect({ servers })).rejects.toThrow(/Authorization/i);
    await expect(connect({ servers, user: "boss", pass: envs.eyes.NATS_PASSWORD })).rejects.toThrow(/Authorization/i);
  });

  test("lets an admin send every request, a viewer only those that look, and a driver none", async () => {
    expect(await allowedTo(await as("boss"))).toEqual([...METHODS].sort());
    expect(await allowedTo(await as("eyes"))).toEqual(LOOKING);
    expect(await allowedTo(await as("metal"))).toEqual([]);
  });

  test("lets a viewer follow events", async () => {
    const heard = await listen(await as("eyes"), "quorate.v1.events.>");
    await refusedCreate(admin, "followed");
    await eventually(() => expect(heard.map((message) => message.json().seq)).toEqual([1, 2]));
  });

  describe.each(["eyes", "metal"])("keeps %s", (name) => {
    test.each([
      ">",
      "*.>",
      "_INBOX.>",
      "_INBOX_other.>",
      "_INBOX_boss.>",
      "_DAEMON.>",
      "$JS.>",
      "quorate.v1.>",
      "quorate.v1.cluster.kubeconfig",
      "quorate.v1.stream.*.client.stdout",
      "quorate.v1.drivers.*.exec",
      "quorate.v1.drivers.wood.reply.*",
    ])("from listening on %s", async (subject) => {
      const heard = await listen(await as(name), subject);
      await eventually(() => expect(heard).toMatchObject([{ message: expect.stringMatching(DENIED) }]), 5000);
    });

    test.each([FORGED, DROP_EVENTS, "$JS.API.INFO", "_INBOX.a.b", "quorate.v1.drivers.wood.reply.a"])(
      "from publishing on %s",
      async (subject) => {
        await expect((await as(name)).request(subject, "{}")).rejects.toThrow(DENIED);
      },
    );
  });

  test.each([FORGED, DROP_EVENTS, "quorate.v1.events.self"])(
    "keeps an admin from publishing on %s",
    async (subject) => {
      await expect(admin.request(subject, "{}")).rejects.toThrow(DENIED);
    },
  );

  test("has the daemon answer only on inboxes, so that a viewer cannot borrow its rights", async () => {
    const [eyes, heard] = [await as("eyes"), await listen(await as("boss"), FORGED)];
    const { pid } = await askOn(eyes, "daemon.status");
    for (const reply of [FORGED, DROP_EVENTS, "$JS.API.STREAM.PURGE.QUORATE_EVENTS_V1", "quorate.v1.daemon.stop"])
      for (const subject of ["quorate.v1.cluster.list", "quorate.v1.cluster.status", "$SRV.PING", "$SRV.STATS.quorate"])
        eyes.publish(subject, "{}", { reply });
    expect(await askOn(eyes, "daemon.status")).toMatchObject({ pid });
    await expectEventsIntact();
    expect(heard).toEqual([]);
  });

  test("gives a driver no subject by way of a request to itself", async () => {
    const metal = await as("metal");
    const heard = await listen(metal, "quorate.v1.drivers.metal.*");
    metal.publish("quorate.v1.drivers.metal.describe", "{}", { reply: FORGED });
    await eventually(() => expect(heard).toHaveLength(1), 5000);
    await expect(metal.request(FORGED, "{}")).rejects.toThrow(DENIED);
    await expectEventsIntact();
  });

  test("tells a viewer's CLI why it cannot go on", async () => {
    const env = { ...envs.eyes, QUORATE_HOME: join(user.folder, "elsewhere") };
    expect(await user.try(["events", "seen"], { env })).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("create refused"),
    });
    for (const args of [
      ["create", "mine"],
      ["kubeconfig", "seen"],
      ["daemon", "stop"],
      ["daemon", "user", "list"],
    ]) {
      const { status, stderr } = await user.try(args, { env });
      expect([status, stderr]).toEqual([2, expect.stringMatching(/may not send.*\[forbidden\]\n.*role admin/)]);
    }
    const { stderr } = await user.try(["list"], { env: { ...env, NATS_INBOX_PREFIX: "" } });
    expect(stderr).toContain("Set NATS_INBOX_PREFIX");
  });

  test.each([
    [["eyes", "--role", "admin"], "exists already"],
    [["daemon", "--role", "viewer"], "the daemon's own"],
    [["a.>", "--role", "viewer"], "name: must"],
    [["ssh", "--role", "driver"], "runs a driver named ssh itself"],
    [["mixed", "--role", "viewer", "--driver", "metal"], "Only the role driver"],
  ])("is not given to %j", async (args, cause) => {
    const { status, stderr } = await user.try(["daemon", "user", "add", ...args]);
    expect([status, stderr]).toEqual([2, expect.stringContaining(cause)]);
  });

  test("ends at once for a user who is removed, and for nobody else", async () => {
    const [other, eyes] = [await as("other", { reconnect: false }), await as("eyes", { reconnect: false })];
    expect(await user.json("daemon", "user", "remove", "other")).toEqual({ removed: true, enforced: true });
    await other.closed();
    await expect(connectWith(envs.other)).rejects.toThrow(/Authorization/i);
    expect(await askOn(eyes, "cluster.list")).toMatchObject({ clusters: [] });
  });

  test("survives a restart, with the passwords out of lists and logs", async () => {
    await user.quorate("daemon", "stop");
    const listed = await user.quorate("daemon", "user", "list", "--json");
    expect(JSON.parse(listed).users.map(({ name }) => name)).toEqual(["eyes", "boss", "metal"]);
    expect(await allowedTo(await as("eyes"))).toEqual(LOOKING);
    expect(listed + readFileSync(join(user.home, "daemon.log"), "utf8")).not.toContain(envs.eyes.NATS_PASSWORD);
    expect(statSync(join(user.home, "users.json")).mode & 0o777).toBe(0o600);
  });
});
