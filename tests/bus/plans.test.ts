// What the built CLI and daemon show and ask, on the benchmark's simulated machines.
import { renameSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { busFromEnvironment, Client } from "../../packages/sdk/src/index.ts";
import { describeWith } from "../support/needs.ts";
import { addSimulatedDriver } from "../support/simulated.ts";
import { userOnSmallDisk } from "../support/small-disk.ts";
import { userForSuite } from "../support/user.ts";

const SECRET = "wJalrXUtnFEMI";

describeWith(["nats-server"], "three servers and an agent", () => {
  const user = userForSuite();
  const apply = (spec, ...flags) =>
    user.try(["apply", "-f", user.write("change.yaml", { name: "demo", ...spec }), ...flags]);
  const planOf = async (spec) => JSON.parse((await apply(spec, "--dry-run", "--json")).stdout);
  const refusedWith = (text) => ({ status: 2, stderr: expect.stringContaining(text) });
  let motd: string;

  beforeAll(async () => {
    await addSimulatedDriver(user);
    motd = user.write("motd", "applied");
    const apiServer = { extraEnvs: [{ name: "AWS_SECRET_ACCESS_KEY", value: SECRET }] };
    const spec = {
      name: "demo",
      driver: "simulated",
      servers: 3,
      agents: [{ labels: { zone: "a" } }],
      api: { sans: ["k8s.example.com"] },
      protect: true,
      autoRepair: true,
      files: [{ source: motd, path: "/etc/motd" }],
      kubeadm: { clusterConfiguration: { apiServer } },
    };
    await user.quorate("create", "-f", user.write("cluster.yaml", spec));
  });

  test("are Ready", async () => {
    expect(await user.json("status", "demo")).toMatchObject({ phase: "Ready", faultTolerance: 1, problems: [] });
    expect(await user.try(["status", "--check"])).toMatchObject({ status: 0 });
  });

  test("are on one screen of a terminal, which is given back at the end", async () => {
    const answers = [["create succeeded", "q"]];
    const { status, shown } = await user.tryOnTerminal(["status", "--watch"], { answers, columns: 80 });
    expect([status, shown.startsWith("\x1b[?1049h"), shown.trimEnd().endsWith("\x1b[?1049l")]).toEqual([0, true, true]);
    expect(stripVTControlCharacters(shown.split("\x1b[H").at(-1))).toMatch(/^demo: Ready.*demo-agent-1.*led by/s);
  });

  test("refuse a plan other than the one whose digest a script has agreed to", async () => {
    const { digest } = await planOf({ autoRepair: false });
    expect(await apply({ agents: 0 }, "--digest", digest)).toMatchObject(refusedWith("[plan-changed]"));
    expect((await user.json("status", "demo")).agents).toBe(1);
  });

  test("have every changed key in a plan, though it takes no step", async () => {
    const off = { protect: false, autoRepair: false };
    expect(await planOf(off)).toMatchObject({
      changes: [
        { path: "protect", from: true, to: false },
        { path: "autoRepair", from: true, to: false },
      ],
      steps: [],
    });
    expect((await apply(off, "--dry-run")).stdout).toContain("~ protect: true -> false");
  });

  test("keep what a file omits, and lose a key only when that is confirmed", async () => {
    expect(await planOf({ agents: [{}] })).toMatchObject({ changes: [], losses: [], steps: [] });
    expect(await apply({ api: { sans: [] } })).toMatchObject(refusedWith('This removes api.sans "k8s.example.com"'));
  });

  test("show no secret in their spec, which still changes nothing", async () => {
    const spec = await user.json("spec", "demo");
    expect(JSON.stringify(spec)).not.toContain(SECRET);
    expect(await planOf(spec)).toMatchObject({ changes: [], steps: [] });
  });

  test("give a new agent no label of the only one", async () => {
    const { changes } = await user.json("scale", "demo", "--agents", "2", "--dry-run");
    expect(changes).toEqual([{ path: "agents", to: { name: "demo-agent-2" } }]);
  });

  test.each(["drill", "stop", "restart"])("refuse a %s while they are protected", async (command) => {
    expect(await user.try([command, "demo", "--yes"])).toMatchObject(refusedWith("[protected]"));
  });

  test("take in an edited file only at an apply, and are repaired without it", async () => {
    user.write("motd", "edited");
    expect((await planOf({})).changes).toMatchObject([{ path: "files[/etc/motd].content" }]);
    expect(await user.json("repair", "demo", "--dry-run")).toMatchObject({ steps: [] });
    renameSync(motd, `${motd}.moved`);
    expect((await user.json("repair", "demo")).operation).toMatchObject({ state: "succeeded", steps: 0 });
    expect(await apply({})).toMatchObject(refusedWith("[unreadable-file]"));
    user.write("motd", "applied");
  });

  test("hold a confirmation to the losses that were shown", async () => {
    const client = await Client.connect(busFromEnvironment(await user.json("daemon", "env")));
    const { clusterId: confirm, digest } = await client.request("scale.plan", { name: "demo", agents: 0 });
    const more = client.request("cluster.scale", { name: "demo", agents: 0, servers: 1, confirm, digest });
    await expect(more.finally(() => client.close())).rejects.toMatchObject({ problem: { code: "plan-changed" } });
  });

  test("have a problem in status and in doctor while their scheduled snapshots fail", async () => {
    await apply({ snapshots: { every: "1h" } });
    const problem = "scheduled snapshots fail, and there is no good one";
    await expect.poll(() => user.quorate("status", "demo"), { timeout: 60_000 }).toContain(problem);
    expect((await user.try(["doctor", "demo"])).stdout).toContain(problem);
  });

  test("ask before a drill", async () => {
    expect(await apply({ protect: false })).toMatchObject({ status: 0 });
    expect(await user.try(["drill", "demo"])).toMatchObject(refusedWith("kills every pod"));
  });
});

describeWith(["nats-server", "a mount namespace"], "a cluster whose daemon has a full disk", () => {
  test("is deleted", async () => {
    const { user, fill } = await userOnSmallDisk(16);
    await addSimulatedDriver(user);
    await user.quorate("create", "demo", "--driver", "simulated");
    fill();
    await user.quorate("delete", "demo", "--yes");
    expect((await user.json("list")).clusters).toEqual([]);
  });
});
