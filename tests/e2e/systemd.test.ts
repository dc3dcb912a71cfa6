import { realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { RELEASE } from "../release/stored.ts";
import { eventually } from "../support/cluster.ts";
import { HOSTS, on } from "../support/hosts.ts";
import { describeWith } from "../support/needs.ts";
import { attempt, docker, run } from "../support/run.ts";

const HOST = "test-systemd";
const ODD_HOME = `/srv/it's "100%h" \${HOME} $USER \\n é`;
const OWN_UNIT = "quorate@svc";

/** A user of the container, with a home that has the release's cluster. Its engine is not there. */
function account(name, home) {
  const env = [`QUORATE_HOME=${home}`, "HTTPS_PROXY=http://me:sesame@proxy.invalid"].flatMap((each) => ["--env", each]);
  const exec = (...argv) => ["exec", "--user", name, ...env, HOST, ...argv];
  const json = async (...args) => JSON.parse(await docker(...exec("quorate", ...args, "--json")));
  return {
    json,
    try: (...argv) => attempt("docker", exec(...argv)),
    notes: async () => (await json("status", "demo")).notes.filter((note) => note.includes("boot")),
    giveCluster: () =>
      docker(
        ...exec("sh", "-ec", 'mkdir -p "$QUORATE_HOME/clusters"; cp "$0" "$QUORATE_HOME/clusters"'),
        `/opt/quorate/tests/release/${RELEASE}/home/clusters/demo.json`,
      ),
    /** Waits for a daemon that no command has started, and gives its unit too. */
    awaitDaemon: () =>
      eventually(async () => {
        const status = await json("daemon", "status");
        return { ...status, unit: await unitOf(status) };
      }),
  };
}

const unitOf = async ({ pid }) => (await on(HOST, `cat /proc/${pid}/cgroup`)).match(/[^/]+\.service$/m)?.[0];
const awaitBoot = () => eventually(() => on(HOST, "systemctl is-active multi-user.target"));
const NOT_AT_BOOT = [expect.stringMatching(/not set to start at boot.*snapshots.*`quorate daemon install`/)];

describeWith(HOSTS, "the daemon under systemd", () => {
  const root = account("root", ODD_HOME);
  const ops = account("ops", "/home/ops/.local/state/quorate");
  const svc = account("svc", "/home/svc/.local/state/quorate");
  const units = {};

  beforeAll(async () => {
    const mounts = {
      "/opt/quorate": fileURLToPath(new URL("../..", import.meta.url)),
      "/usr/local/bin/node": process.execPath,
      "/usr/local/bin/nats-server": realpathSync(await run("sh", ["-c", "command -v nats-server"])),
    };
    const volumes = Object.entries(mounts).flatMap(([target, source]) => ["--volume", `${source}:${target}:ro`]);
    const asHost = "--privileged --cgroupns private --tmpfs /run --tmpfs /tmp --volume /var --network none".split(" ");
    await docker("run", "-dt", "--name", HOST, ...asHost, ...volumes, "quorate-lab/host:latest");
    await awaitBoot();
    await on(HOST, "ln -s /opt/quorate/bin/quorate.js /usr/local/bin/quorate; useradd -m svc");
    await Promise.all([root, ops, svc].map((user) => user.giveCluster()));
  });
  afterAll(() => docker("rm", "-fv", HOST));

  test("`install` takes over from a running daemon, in a home with any name, and keeps secrets out of the unit", async () => {
    expect(await root.notes()).toEqual(NOT_AT_BOOT);
    const { file, ...status } = await root.json("daemon", "install");
    units.root = await unitOf(status);
    expect([file, status.home]).toEqual([`/etc/systemd/system/${units.root}`, ODD_HOME]);
    expect(await on(HOST, `cat ${file}; systemctl show ${units.root}`)).not.toContain("sesame");
    expect(await on(HOST, `cat /proc/${status.pid}/environ`)).toContain("sesame");
    expect(await root.notes()).toEqual([]);
  });

  test("a command starts the service that `stop` has ended, and moves it to a newer build", async () => {
    const { build } = await root.json("daemon", "status");
    await root.json("daemon", "stop");
    expect(await on(HOST, `systemctl show --value -p Result -p SubState ${units.root}`)).toBe("success\ndead");
    await on(
      HOST,
      `mkdir /older; cd /older; cp -r /opt/quorate/{bin,dist,package.json} .; ln -s /opt/quorate/node_modules
      sed -i s/${build}/1/g dist/*.*js`,
    );
    const older = JSON.parse((await root.try("/older/bin/quorate.js", "daemon", "start", "--json")).stdout);
    expect([older.build, await unitOf(older)]).toEqual([1, units.root]);
    const newer = await root.json("daemon", "start");
    expect([newer.build, await unitOf(newer)]).toEqual([build, units.root]);
  });

  test("a user who may not linger is told what to run, and then gets a unit of their own", async () => {
    expect(await ops.try("quorate", "daemon", "install")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("sudo loginctl enable-linger ops"),
    });
    // The lab's hosts have no logind, so this does what it would for a user who lingers.
    await on(
      HOST,
      `mkdir -p /var/lib/systemd/linger /etc/systemd/system/user@.service.d; touch /var/lib/systemd/linger/ops
      printf '[Service]\\nEnvironment=XDG_RUNTIME_DIR=/run/user/%%i\\n' >/etc/systemd/system/user@.service.d/lab.conf
      systemctl add-wants multi-user.target user@$(id -u ops).service; systemctl start user@$(id -u ops).service`,
    );
    const { file, ...status } = await ops.json("daemon", "install");
    units.ops = await unitOf(status);
    expect([file, await ops.notes()]).toEqual([`/home/ops/.config/systemd/user/${units.ops}`, []]);
    expect(units.ops).not.toBe(units.root);
  });

  test("a unit that the user has set up is recognised, left alone, and missed when a command starts the daemon", async () => {
    await on(HOST, `cp /opt/quorate/systemd/quorate@.service /etc/systemd/system/; systemctl start ${OWN_UNIT}`);
    await svc.awaitDaemon();
    expect(await svc.notes()).toEqual([expect.stringContaining(`sudo systemctl enable ${OWN_UNIT}`)]);
    await on(HOST, `systemctl enable ${OWN_UNIT}`);
    expect(await svc.notes()).toEqual([]);
    expect(await svc.try("quorate", "daemon", "install")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`${OWN_UNIT}.service already runs`),
    });
    await svc.json("daemon", "stop");
    expect((await svc.json("status", "demo")).notes).toContainEqual(expect.stringContaining(`outside ${OWN_UNIT}`));
  });

  test("each starts at boot, and again after kill -9", async () => {
    await docker("restart", "-t", "0", HOST);
    const daemons = await Promise.all([root, ops, svc].map((user) => user.awaitDaemon()));
    expect(daemons.map(({ unit }) => unit)).toEqual([units.root, units.ops, `${OWN_UNIT}.service`]);
    await on(HOST, `kill -9 ${daemons[0].pid}`);
    expect((await root.awaitDaemon()).unit).toBe(units.root);
  });

  test("`uninstall` leaves the daemon running without its unit, and `status` says so", async () => {
    for (const user of [root, ops]) {
      const { removed } = await user.json("daemon", "uninstall");
      expect(await on(HOST, `find /etc/systemd /home -name ${removed.split("/").at(-1)}`)).toBe("");
      expect(await unitOf(await user.json("daemon", "status"))).toBeUndefined();
    }
    expect(await root.notes()).toEqual(NOT_AT_BOOT);
  });

  test("an install whose daemon cannot start says why, and leaves no unit", async () => {
    await on(HOST, "mkdir /srv/broken; echo 'nats: 3' >/srv/broken/config.yaml");
    expect(await account("root", "/srv/broken").try("quorate", "daemon", "install")).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/did not start: .*config.yaml: nats/),
    });
    expect(await on(HOST, "find /etc/systemd -name 'quorate-*'")).toBe("");
  });
});
