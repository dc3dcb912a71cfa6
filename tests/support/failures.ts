// A drill, a stop, a repair by the daemon, a recovery and a restore, on three servers.
import { X509Certificate } from "node:crypto";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { askEtcd, bootOf, etcdVoters, eventually, NO_ADDONS, runningIn, serversOf } from "./cluster.ts";
import { docker, lines, run } from "./run.ts";
import { userForSuite } from "./user.ts";

const NAME = "test-failures";
const SERVERS = serversOf(NAME, 3);
const POLICIES = { autoRepair: { after: "10s", atMost: 1 }, snapshots: { every: "10s", keep: 2 } };

/** Only a `thorough` run has the add-ons, and waits for the limit on repairs. */
export function testFailures({ thorough }) {
  const user = userForSuite();
  const watchers = [];
  let watchedAfter = 0;
  let asJson: () => string;
  let asText: () => string;

  function watch(...flags) {
    const { child } = user.start(["status", NAME, "--watch", ...flags]);
    watchers.push(child);
    let shown = "";
    child.stdout.on("data", (chunk) => {
      shown += chunk;
    });
    return () => shown.slice(0, shown.lastIndexOf("\n") + 1);
  }
  const printed = () => lines(asJson()).map((line) => JSON.parse(line));
  const stored = async (wanted) =>
    (await user.json("events", NAME)).events.filter(({ seq, type }) => seq > watchedAfter && type === wanted);
  const awaitPrinted = (event) => eventually(() => expect(printed()).toContainEqual(expect.objectContaining(event)));
  const changed = (what, change) => ({ type: `${what}.changed`, change: expect.objectContaining(change) });

  const file = (more) => user.write("cluster.yaml", { name: NAME, servers: 3, ...(!thorough && NO_ADDONS), ...more });
  const header = async () => (await askEtcd(SERVERS[0], "maintenance/status")).header;

  async function expectAsBefore() {
    expect(await user.json("status", NAME)).toMatchObject({ phase: "Ready", faultTolerance: 1 });
    expect(await user.kubectl("get", "configmaps", "--all-namespaces", "-o", "name")).not.toContain("drill");
    await user.kubectl("get", "configmap", "precious");
  }

  beforeAll(async () => {
    await user.quorate("apply", "-f", file());
    await user.kubectl("create", "configmap", "precious");
  });
  afterAll(() => {
    for (const child of watchers) child.kill();
  });

  test("pass a drill, with no write lost and at most 5 s without one", async () => {
    const before = await Promise.all(SERVERS.map(bootOf));
    const { passed, rounds } = (await user.json("drill", NAME, "--yes")).operation.drill;
    expect(passed).toBe(true);
    expect(rounds.map(({ server }) => server).sort()).toEqual(SERVERS);
    expect(rounds[0].leader).toBe(true);
    for (const round of rounds) {
      expect(round).toMatchObject({ resumed: true, lost: 0 });
      expect(round.acknowledged).toBeGreaterThan(10);
      expect(round.longestGapMs).toBeLessThanOrEqual(5000);
      expect(await bootOf(round.server)).toBeGreaterThan(Math.max(...before));
    }
    await expectAsBefore();
  });

  test("stop with their balancer, and with etcd ending cleanly", async () => {
    expect((await user.json("stop", NAME)).cluster.phase).toBe("Stopped");
    expect(await runningIn(NAME)).toEqual([]);
    for (const server of SERVERS) {
      const lastWords = `docker cp "$0:/var/log/pods" - | tar -xO --wildcards '*/etcd/*.log' | sort | tail -n 1`;
      expect(await run("bash", ["-c", lastWords, server])).toContain("closed etcd server");
    }
    for (const command of ["drill", "restart"])
      expect(await user.try([command, NAME, "--yes"])).toMatchObject({
        status: 2,
        stderr: expect.stringContaining(`quorate start ${NAME}`),
      });
  });

  test("start, and are Ready by the word of kubelets that run now", async () => {
    expect((await user.json("start", NAME)).cluster.phase).toBe("Ready");
    const [leases, pods] = await Promise.all([
      user.get("leases", "-n", "kube-node-lease"),
      user.get("pods", "-n", "kube-system", "-l", "k8s-app"),
    ]);
    const booted = Math.max(...(await Promise.all(SERVERS.map(bootOf))));
    const times = [
      ...leases.items.map(({ spec }) => spec.renewTime),
      ...pods.items.map(({ status }) => status.containerStatuses[0].state.running?.startedAt),
    ];
    expect(times.map((time) => Date.parse(time) > booted)).toEqual(Array(3 + 3 + 2).fill(true));
    await expectAsBefore();
  });

  test("have their leader, their database's size and their certificates' expiry in the status that is watched", async () => {
    watchedAfter = (await user.json("events", NAME)).events.at(-1).seq;
    await user.quorate("apply", "-f", file(POLICIES));
    [asJson, asText] = [watch("--json"), watch()];
    await eventually(() => expect([asJson(), asText()]).not.toContain(""));

    const [status] = printed();
    expect(status).toMatchObject({ phase: "Ready", quorum: true, alarms: [], advice: null });
    expect(status.leader).toBe(status.nodes.find(({ etcd }) => etcd === "leader").name);
    expect(status.database.bytes).toBeGreaterThan(100_000);
    const { validTo } = new X509Certificate(
      await docker("exec", SERVERS[1], "cat", "/etc/kubernetes/pki/apiserver.crt"),
    );
    expect(status.certificates).toHaveLength(10);
    expect(status.certificates).toContainEqual({
      name: `${SERVERS[1]}'s API server`,
      expiresAt: new Date(validTo).toISOString(),
    });
    expect(asText()).toMatch(/etcd: led by \S+, database [\d.]+ MiB of 2 GiB, no alarms\nCertificates: .* in 364 days/);
  });

  test("get a destroyed leader replaced, with their data, and tell each change on the way", async () => {
    const { leader } = await user.json("status", NAME);
    await docker("rm", "--force", "--volumes", leader);

    await awaitPrinted(changed("node", { node: leader, from: "ready", to: "not ready" }));
    await awaitPrinted(changed("leader", { from: leader }));
    await awaitPrinted(changed("phase", { to: "Degraded" }));
    await awaitPrinted({ type: "repair.started" });
    expect((await user.json("wait", NAME)).operation).toMatchObject({
      kind: "repair",
      state: "succeeded",
      requestId: expect.stringMatching(/^auto-repair-/),
    });
    await awaitPrinted(changed("phase", { from: "Degraded", to: "Ready" }));
    expect(await etcdVoters(leader)).toEqual(SERVERS);
    await user.kubectl("get", "configmap", "precious");
    expect(asText()).toMatch(new RegExp(`${leader} is not ready: its machine[^]*repair started[^]*repair succeeded`));
    expect(printed().filter(({ step }) => step)).toEqual([]);
  });

  test("keep their newest scheduled snapshots", async () => {
    await eventually(async () => {
      const saved = await stored("snapshot.saved");
      const { snapshots } = await user.json("snapshot", "list", NAME);
      expect(saved.length).toBeGreaterThan(2);
      expect(snapshots.filter(({ reason }) => reason === "schedule")).toHaveLength(2);
      const [newest] = snapshots;
      expect(saved.at(-1).message).toContain(newest.id);
    });
  });

  if (thorough)
    test("get no second repair past the rate limit, though the daemon has restarted", async () => {
      await user.quorate("daemon", "stop");
      await docker("rm", "--force", "--volumes", SERVERS[2]);
      await eventually(async () =>
        expect(await stored("repair.held")).toMatchObject([
          { operation: "watch", message: expect.stringContaining(SERVERS[2]) },
        ]),
      );
      expect(await stored("repair.started")).toHaveLength(1);
      expect(await user.quorate("status", NAME)).toMatch(new RegExp(`Degraded[^]*\`quorate repair ${NAME}\``));
    });

  test("are only told to recover once quorum is lost", async () => {
    await docker("rm", "--force", "--volumes", SERVERS[1], ...(thorough ? [] : [SERVERS[2]]));
    const advice = expect.stringContaining(`\`quorate recover ${NAME}\``);
    await eventually(async () => {
      expect(await user.json("status", NAME)).toMatchObject({ phase: "Unavailable", quorum: false, advice });
      expect(await stored("quorum.changed")).toMatchObject([{ message: advice }]);
    });
  });

  test("are recovered from the last of them", async () => {
    const before = await header();
    await user.quorate("recover", NAME, "--yes");
    await expectAsBefore();
    expect(await etcdVoters(SERVERS[0])).toEqual(SERVERS);
    const after = await header();
    expect(after.cluster_id).not.toBe(before.cluster_id);
    expect(Number(after.revision)).toBeGreaterThan(Number(before.revision) + 1e9);
  });

  test("go back to a snapshot on the machines that they have, and their revision only forward", async () => {
    const saved = join(user.folder, "saved.snapshot");
    await user.quorate("snapshot", "save", NAME, "--output", saved, "--plain");
    await user.kubectl("create", "configmap", "later");
    const [before, containers] = [await header(), await docker("ps", "--quiet")];
    await user.quorate("snapshot", "restore", NAME, saved, "--yes");
    await expectAsBefore();
    expect(await user.kubectl("get", "configmaps", "-o", "name")).not.toContain("later");
    expect(Number((await header()).revision)).toBeGreaterThan(Number(before.revision));
    expect(await docker("ps", "--quiet")).toBe(containers);
  });
}
