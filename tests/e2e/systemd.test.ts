import { realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { eventually } from "../support/cluster.ts";
import { HOSTS, on } from "../support/hosts.ts";
import { describeWith } from "../support/needs.ts";
import { docker, run } from "../support/run.ts";

const HOST = "test-systemd";
const UNIT = "quorate@ops";

describeWith(HOSTS, "the systemd unit", () => {
  const quorate = async (...args) =>
    JSON.parse(await docker("exec", "--user", "ops", HOST, "quorate", ...args, "--json"));
  const show = (property) => on(HOST, `systemctl show --value --property ${property} ${UNIT}`);
  const processes = () => on(HOST, "ps --user ops -o comm= | sort -u || true");
  const awaitDaemon = () =>
    eventually(async () => {
      const status = await quorate("daemon", "status");
      expect(String(status.pid)).toBe(await show("MainPID"));
      return status;
    });

  beforeAll(async () => {
    const mounts = {
      "/opt/quorate": fileURLToPath(new URL("../..", import.meta.url)),
      "/usr/local/bin/node": process.execPath,
      "/usr/local/bin/nats-server": realpathSync(await run("sh", ["-c", "command -v nats-server"])),
    };
    const volumes = Object.entries(mounts).flatMap(([target, source]) => ["--volume", `${source}:${target}:ro`]);
    const asHost = "--privileged --cgroupns private --tmpfs /run --tmpfs /tmp --volume /var --network none".split(" ");
    await docker("run", "-dt", "--name", HOST, ...asHost, ...volumes, "quorate-lab/host:latest");
    await eventually(() => on(HOST, "systemctl is-active multi-user.target"));
    await on(
      HOST,
      `ln -s /opt/quorate/bin/quorate.js /usr/local/bin/quorate
      cp /opt/quorate/systemd/quorate@.service /etc/systemd/system/
      systemctl enable --now ${UNIT}`,
    );
  });
  afterAll(() => docker("rm", "-fv", HOST));

  test("runs the daemon that its user's CLI finds, and starts it again after kill -9", async () => {
    const { pid, ...status } = await awaitDaemon();
    expect(status).toMatchObject({ home: "/home/ops/.local/state/quorate", foreground: true });
    await on(HOST, `kill -9 ${pid}`);
    expect((await awaitDaemon()).pid).not.toBe(pid);
    expect(await quorate("list")).toMatchObject({ clusters: [] });
  });

  test("stops cleanly, and leaves no process", async () => {
    await on(HOST, `systemctl stop ${UNIT}`);
    expect(await show("Result")).toBe("success");
    await eventually(async () => expect(await processes()).toBe(""), 10_000);
  });

  test("gives way to a daemon that the CLI has started", async () => {
    await quorate("daemon", "start");
    await on(HOST, `systemctl start ${UNIT}`);
    await eventually(async () => expect(await show("ActiveState")).toBe("failed"));
    expect([await show("ExecMainStatus"), await show("NRestarts")]).toEqual(["2", "0"]);
  });
});
