import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { settingsFromEnvironment } from "../../packages/driver-docker/src/environment.ts";
import { connectForTest } from "../support/bus.ts";
import { eventually } from "../support/cluster.ts";
import { natsClusterForSuite } from "../support/nats-cluster.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { lines } from "../support/run.ts";
import { userForSuite } from "../support/user.ts";

describeWith(CLUSTERS, "on three NATS servers", () => {
  const nats = natsClusterForSuite(() => user);
  const user = userForSuite();

  /** Makes the first server the leader of the events too, which is the most that can be lost with it. */
  async function handEventsToFirst() {
    const bus = await connectForTest(await user.json("daemon", "env"));
    const manager = await bus.jetstreamManager();
    await eventually(async () => {
      const { leader } = (await manager.streams.info("QUORATE_EVENTS_V1")).cluster;
      if (leader !== "n0") await bus.request("$JS.API.STREAM.LEADER.STEPDOWN.QUORATE_EVENTS_V1");
      expect(leader).toBe("n0");
    });
    await bus.close();
  }

  test("a create loses no event and fails nothing when the daemon's and the CLI's server dies", async () => {
    await handEventsToFirst();
    const driver = await settingsFromEnvironment(process.env);
    const created = user.try([
      "create",
      "-f",
      user.write("ha.yaml", { name: "test-nats", servers: 3, driver: { name: "docker", ...driver } }),
      "--json",
    ]);
    await eventually(() => user.quorate("events", "test-nats"));
    const follower = user.start(["events", "test-nats", "--follow", "--json"]);
    let followed = "";
    follower.child.stdout.on("data", (chunk) => {
      followed += chunk;
    });
    await eventually(() => expect(followed).toContain("is a learner"));
    const [first] = nats.nodes;
    expect((await nats.clientsOf(first)).sort()).toEqual(["quorate client", "quorate client", "quorate daemon"]);
    first.child.kill("SIGKILL");
    expect(followed).not.toContain("operation.ended");

    const { status, stdout, stderr } = await created;
    expect(status, stderr).toBe(0);
    expect(JSON.parse(stdout).cluster.phase).toBe("Ready");
    await eventually(() => expect(followed).toContain("operation.ended"));
    follower.child.kill();

    const { events } = await user.json("events", "test-nats");
    const logged = lines(readFileSync(join(user.home, "daemon.log"), "utf8")).map((line) => JSON.parse(line));
    expect(events.map(({ seq, type, message }) => [seq, type, message])).toEqual(
      logged.filter(({ type }) => type).map(({ type, msg }, index) => [index + 1, type, msg]),
    );
    expect(lines(followed).map((line) => JSON.parse(line))).toEqual(events);
    expect(events.filter(({ type }) => /failed|cancelled|resumed/.test(type))).toEqual([]);
  });
});
