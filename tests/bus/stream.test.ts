import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { headers } from "nats";
import { expect, onTestFinished, test } from "vitest";
import { driverRoute, StreamEnd } from "../../packages/sdk/src/internal.ts";
import { connectWith } from "../support/bus.ts";
import { describeWith } from "../support/needs.ts";
import { userForTest } from "../support/user.ts";

async function pair() {
  const user = userForTest();
  const logins = [
    await user.json("daemon", "env"),
    (await user.json("daemon", "user", "add", "far", "--role", "driver")).env,
  ];
  const connections = await Promise.all(logins.map((env) => connectWith(env)));
  const [sender, receiver] = [
    new StreamEnd(connections[0], driverRoute("far", "test", "caller"), []),
    new StreamEnd(connections[1], driverRoute("far", "test", "driver"), ["data"]),
  ];
  onTestFinished(async () => {
    for (const end of [sender, receiver]) end.close();
    await Promise.all(connections.map((connection) => connection.close()));
  });
  await connections[1].flush();
  return { user, sender, receiver, connections };
}

describeWith(["nats-server"], "a stream", () => {
  test("waits for a slow reader, and loses nothing when nats-server dies in the middle", async () => {
    const { user, sender, receiver } = await pair();
    const data = randomBytes(10_000_000);
    sender.writable("data").end(data);
    await once(receiver.readable("data"), "readable");
    await sleep(300);
    expect(receiver.readable("data").readableLength + receiver.readable("data").writableLength).toBeLessThan(1_000_000);

    process.kill((await user.json("daemon", "status")).nats.pid, "SIGKILL");
    expect((await buffer(receiver.readable("data"))).equals(data)).toBe(true);
  });

  test("ends with the cause when its chunks are numbered wrongly", async () => {
    const { receiver, connections } = await pair();
    const options = { headers: headers() };
    options.headers.set("Quorate-Seq", "0");
    connections[0].publish("quorate.v1.drivers.far.stream.test.driver.data", "a", options);
    await once(receiver.signal, "abort");
    expect(receiver.signal.reason.message).toBe("The caller sent Quorate-Seq 0 on data, where 1 was due");
  });

  test("tells one end that the other is gone", async () => {
    const { sender, connections } = await pair();
    await connections[1].close();
    await sender.watchPeer();
    expect(sender.signal.reason.problem.code).toBe("stream-broken");
  });
});
