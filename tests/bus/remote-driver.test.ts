import { existsSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { askOn, connectForTest } from "../support/bus.ts";
import { awaitEvent, eventually } from "../support/cluster.ts";
import { awaitReady, faultyDriver, serve, stateOf } from "../support/drivers.ts";
import { describeWith } from "../support/needs.ts";
import { userForSuite } from "../support/user.ts";

describeWith(["nats-server"], "a remote driver", () => {
  const user = userForSuite({ deletes: false });
  const module = user.write("metal.mjs", faultyDriver("metal"));
  const file = (name, driver) => user.write("cluster.yaml", { name, driver: { name: "metal", ...driver } });
  const isMaking = ({ message }) => message.startsWith("making ");
  let env: object;

  async function served(more) {
    await user.quorate("daemon", "start");
    const driver = serve(user, module, { ...env, ...more });
    await awaitReady(user, "metal");
    return driver;
  }

  beforeAll(async () => {
    ({ env } = await user.json("daemon", "user", "add", "metal", "--role", "driver"));
  });

  test("is away until it connects, and its clusters are refused", async () => {
    expect(await stateOf(user, "metal")).toMatchObject({ kind: "remote", state: "away" });
    const { status, stderr } = await user.try(["apply", "-f", file("early", { fault: "hang" })]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("has never connected")]);
  });

  test("is turned away with another driver's user, or half of its own variables", async () => {
    const other = await user.json("daemon", "user", "add", "wood", "--role", "driver");
    for (const wrong of [other.env, { ...env, NATS_INBOX_PREFIX: "" }])
      expect((await serve(user, module, wrong).ended).stderr).toContain("may not serve the metal driver");
  });

  test.each([
    ["null", "its answer is not a JSON object"],
    ["", "its answer is not a JSON object"],
    ['{"error": "boom"}', "its `error` is not an object with `code` and `message`"],
    ['{"error": {"code": "no-licence", "message": "It has run out"}}', "It has run out"],
    ['{"apiVersion": 1}', "answer to describe is wrong: name"],
  ])("in another language, that answers %j, is told: %s", async (answer, cause) => {
    const bus = await connectForTest(env);
    bus.subscribe("quorate.v1.drivers.metal.*", { callback: (_error, message) => message.respond(answer) });
    await bus.flush();
    expect((await stateOf(user, "metal")).problem.message).toContain(cause);
  });

  test("is served by one process at a time, and its settings stay known when that has gone", async () => {
    const first = await served();
    expect((await serve(user, module, env).ended).stderr).toContain("Another process serves the metal driver");
    await first.kill();
    await user.quorate("daemon", "stop");
    const { stderr } = await user.try(["validate", "-f", file("typo", { fault: "hnag" })]);
    expect(stderr).toMatch(/cluster\.yaml:4:\d+.*driver\.fault/);
  });

  test("gets its own secrets and no others, and hears of a cancel", async () => {
    const { child } = await served();
    const said = [];
    child.stdout.on("data", (chunk) => said.push(String(chunk)));
    const secrets = { QUORATE_METAL__TOKEN: "open", QUORATE_SUDO_PASSWORD: "not-for-drivers" };
    const applied = user.try(["apply", "-f", file("secret", { fault: "hang", locked: true })], { env: secrets });
    await eventually(() => user.quorate("events", "secret"));
    const { message } = await awaitEvent(user, "secret", isMaking);
    expect(message).toBe("making secret-server-1 with the secrets [QUORATE_METAL__TOKEN]");
    expect(said).toEqual([]);
    const eyes = await connectForTest((await user.json("daemon", "user", "add", "eyes", "--role", "viewer")).env);
    const waits = Array.from({ length: 1001 }, () => askOn(eyes, "operation.wait", { name: "secret" }));
    expect(await waits[1000], "the daemon holds only 1,000 waits").toMatchObject({ operation: { state: "running" } });
    await user.quorate("cancel", "secret");
    expect(await waits[0]).toMatchObject({ operation: { state: "cancelled" } });
    await Promise.all(waits);
    expect((await applied).stderr).toContain("cancelled");
    expect(said).toEqual(["aborted\n"]);
  });

  test("that dies in a step is waited for, and gets that step again", async () => {
    const first = await served();
    const { operation } = await user.json("apply", "-f", file("again", { fault: "hang" }), "--detach");
    const { step } = await awaitEvent(user, "again", isMaking);
    await first.kill();
    await awaitEvent(user, "again", ({ message }) => message.startsWith("waiting for the metal driver"));

    await served({ FAULT: "refuse" });
    expect((await user.try(["wait", "again"])).stderr).toContain("The rack is full");
    const { events } = await user.json("events", "again");
    expect(events.filter(isMaking)).toMatchObject([1, 2].map(() => ({ operation: operation.id, step })));
  });

  test("that is found gone after a step has timed out is waited for too", async () => {
    const first = await served();
    await user.quorate("apply", "-f", file("late", { fault: "fade" }), "--detach");
    await awaitEvent(user, "late", ({ message }) => /^waiting for the metal driver|^create failed/.test(message));
    await first.kill();
    await served({ FAULT: "refuse" });
    expect((await user.try(["wait", "late"])).stderr).toContain("The rack is full");
  });

  test("ends its call when the daemon dies, and serves the next daemon", async () => {
    const { child } = await served();
    const said = [];
    child.stdout.on("data", (chunk) => said.push(String(chunk)));
    await user.quorate("apply", "-f", file("orphan", { fault: "hang" }), "--detach");
    const first = await awaitEvent(user, "orphan", isMaking);
    process.kill((await user.json("daemon", "status")).pid, "SIGKILL");
    await user.quorate("daemon", "start");
    await awaitEvent(user, "orphan", (event) => isMaking(event) && event.seq > first.seq);
    await eventually(() => expect(said).toEqual(["aborted\n"]), 60_000);
    await user.quorate("delete", "orphan", "--yes");
  });

  test("is told when its user is removed", async () => {
    const { ended } = await served();
    await user.quorate("daemon", "user", "remove", "metal");
    expect((await ended).stderr).toContain("The bus has turned the metal driver away");
    expect(existsSync(`${user.home}/drivers/metal.json`)).toBe(false);
  });
});
