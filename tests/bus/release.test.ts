import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { freePort, sha256 } from "../../packages/sdk/src/internal.ts";
import { copyStored, ORIGIN, SNAPSHOTS, storedJson, storedText } from "../release/stored.ts";
import { askOn, connectForTest } from "../support/bus.ts";
import { describeWith } from "../support/needs.ts";
import { userForSuite } from "../support/user.ts";

const record = storedJson("home/clusters/demo.json");
const { operations } = storedJson("home/operations.json");

describeWith(["nats-server"], "the release's state folder", () => {
  const user = userForSuite({ deletes: false });
  const moved = (text) => text.replaceAll(ORIGIN, user.folder);
  const edit = (path, change) => writeFileSync(path, change(readFileSync(path, "utf8")));
  const connectAs = ({ name, password }) => {
    const { url } = JSON.parse(readFileSync(join(user.home, "bus.json"), "utf8"));
    return connectForTest({
      NATS_URL: url,
      NATS_USER: name,
      NATS_PASSWORD: password,
      NATS_INBOX_PREFIX: `_INBOX_${name}`,
    });
  };

  // Only its place and its port change. So its engine is a socket that does not exist, and its bus is its own.
  beforeAll(async () => {
    copyStored(".", user.folder);
    for (const file of ["config.yaml", "clusters/demo.json"]) edit(join(user.home, file), moved);
    const port = await freePort();
    edit(join(user.home, "bus.json"), (text) => text.replace(/(127\.0\.0\.1):\d+/, `$1:${port}`));
    user.env.DOCKER_HOST = moved(record.spec.driver.host);
  });

  test("opens with no warning, and nothing set aside", async () => {
    const { status, stdout, stderr } = await user.try(["list", "--json"]);
    expect([status, stderr]).toEqual([0, ""]);
    // The daemon watches this cluster, and may have found by now that its engine is gone.
    const [{ phase: _phase, observedAt: _observedAt, ...cluster }] = storedJson("printed/list.json").clusters;
    expect(JSON.parse(stdout)).toMatchObject({ clusters: [cluster], unreadable: [] });
    expect(readdirSync(user.home).filter((name) => name.includes("damaged"))).toEqual([]);
  });

  test("gives the spec, as a file that is still valid", async () => {
    const spec = parse(moved(storedText("printed/spec.yaml")));
    const printed = await user.quorate("spec", "demo");
    // A variable's value may be masked.
    delete spec.kubeadm.clusterConfiguration.apiServer.extraEnvs[0].value;
    expect(parse(printed)).toMatchObject(spec);
    await user.quorate("validate", "-f", user.write("printed.yaml", printed));
    await user.quorate("validate", "-f", "cluster.yaml");
  });

  test("gives the kubeconfig that the user has, and issues credentials from the same CA", async () => {
    const { clusters, contexts } = parse(storedText("kubeconfig"));
    expect(parse(await user.quorate("kubeconfig", "demo"))).toMatchObject({ clusters, contexts });
    expect(parse(await user.quorate("kubeconfig", "demo", "--user", "deployer"))).toMatchObject({ clusters });
  });

  test("lists the snapshots, and verifies each", async () => {
    expect(await user.json("snapshot", "list", "demo")).toMatchObject({
      snapshots: [
        { id: SNAPSHOTS.encrypted, clusterId: record.id, encryption: ["recipients", "passphrase"] },
        { id: SNAPSHOTS.plain, clusterId: record.id, encryption: [] },
      ],
      unreadable: [],
    });
    for (const id of Object.values(SNAPSHOTS)) {
      await user.quorate("snapshot", "download", "demo", id, `${id}.tar`, "--plain");
      const sumIn = (folder) => sha256(readFileSync(join(folder, `${id}.tar`)));
      expect(sumIn(user.folder)).toBe(sumIn(join(user.home, "snapshots/demo")));
    }
  });

  test("gives every event, in its place", async () => {
    const [{ seq }] = storedJson("home/events.json").newest;
    const events = (await user.json("events", "demo")).events.slice(0, seq);
    expect(events.map((event) => event.seq)).toEqual(Array.from({ length: seq }, (_, at) => at + 1));
    const ended = events.filter(({ type }) => type === "operation.ended").map(({ operation }) => operation);
    expect(ended).toEqual(operations.map(({ id }) => id).reverse());
  });

  test("knows the earlier operations, and a request that is repeated", async () => {
    const { user: name, password } = JSON.parse(readFileSync(join(user.home, "bus.json"), "utf8"));
    const bus = await connectAs({ name, password });
    for (const { requestDigest: _requestDigest, ...operation } of operations)
      expect(await askOn(bus, "operation.get", { id: operation.id })).toMatchObject({ operation });
    expect(await askOn(bus, "cluster.scale", { name: "demo", servers: 3, requestId: "scale-to-three" })).toMatchObject({
      operation: { id: record.operation.id, state: "succeeded" },
    });
  });

  test("lets its users in, with their passwords", async () => {
    const { users } = storedJson("home/users.json");
    expect(await user.json("daemon", "user", "list")).toMatchObject({
      users: users.map(({ password: _password, ...known }) => known),
    });
    const [viewer] = await Promise.all(users.map(connectAs));
    expect(await askOn(viewer, "cluster.list")).toMatchObject({ clusters: [{ id: record.id }] });
  });

  test("still holds the cluster's spec and CAs when the daemon has stopped", async () => {
    await user.quorate("daemon", "stop");
    const { admin: _admin, ...authorities } = record.authorities;
    expect(JSON.parse(readFileSync(join(user.home, "clusters/demo.json"), "utf8"))).toMatchObject({
      spec: JSON.parse(moved(JSON.stringify(record.spec))),
      nodes: record.nodes,
      authorities,
    });
  });
});
