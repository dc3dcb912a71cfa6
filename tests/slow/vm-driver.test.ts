// Two real guests. A boot is slow, so the conformance kit and every other test here share them. No cluster is made.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describeConformance } from "@quorate/sdk/vitest";
import { expect } from "vitest";
import { withSpec } from "../../packages/core/src/cluster/membership.ts";
import { withDefaults } from "../../packages/core/src/cluster/merge-spec.ts";
import { newOperation } from "../../packages/core/src/engine/admission.ts";
import { newRecord } from "../../packages/core/src/operations/apply/spec.ts";
import { Store } from "../../packages/core/src/store/store.ts";
import { newKeyPair } from "../../packages/driver-ssh/src/transport.ts";
import { awaitEvent, eventually } from "../support/cluster.ts";
import { BUNDLE } from "../support/hosts.ts";
import { describeWith } from "../support/needs.ts";
import { isAlive, lines, pidIn, run } from "../support/run.ts";
import { typeOfStep } from "../support/steps.ts";
import { userForSuite } from "../support/user.ts";

const GIB = 2 ** 30;
const GREETING_OF = 'exec 3<>"/dev/tcp/$1/22" && head -n 1 <&3';

const folderOf = ({ request }, machine?) =>
  join(request.folder, request.cluster.id, ...(machine ? ["guests", machine] : []));

/** Without a machine, the hub's. */
const pidOf = (trial, machine?) => pidIn(join(folderOf(trial, machine), "qemu.pid"));
const pidsOf = (trial) => [undefined, ...trial.machines].map((machine) => pidOf(trial, machine));

async function expectToReachEachOther(trial, call, bash = (machine, script) => trial.bash(machine, script, call)) {
  const [first, second] = trial.machines;
  const addresses = Object.fromEntries((await trial.fleet.list(call)).map(({ name, address }) => [name, address]));
  expect(addresses).toEqual({ [first]: "10.214.0.11", [second]: "10.214.0.12" });
  const greetings = [bash(first, [GREETING_OF, addresses[second]]), bash(second, [GREETING_OF, addresses[first]])];
  for (const greeting of await Promise.all(greetings)) expect(greeting).toMatch(/^SSH-2\.0/);
}

/** Makes the kit's guests those of a cluster whose create is under way, and which the next daemon carries on with. */
async function storeCreate(user, { driver, request: { cluster, settings, machines, patience } }) {
  const [server, agent] = machines.map(({ name, settings }) => ({ name, machine: settings }));
  const spec = withDefaults({
    name: cluster.name,
    driver: { name: "vm", ...settings },
    kubernetes: { bundle: BUNDLE },
    servers: [server],
    agents: [agent],
    patience,
  });
  const record = await newRecord(spec, { get: async () => driver }, []);
  const begun = { ...record, ...cluster, stage: "building", operation: newOperation(cluster, "create", {}) };
  await (await Store.open(join(user.home, "clusters"))).add(withSpec(begun, spec));
}

describeWith(["nats-server", "the lab's guest image"], "the VM driver", () => {
  const user = userForSuite();
  // Commas divide QEMU's options, and a socket's name has at most 108 bytes.
  user.home = join(user.folder, `a home, with=odd 'marks' ${"and long ".repeat(8)}name`);
  user.env.QUORATE_HOME = user.home;

  const subject = {
    source: { module: fileURLToPath(new URL("../../dist/drivers/vm.js", import.meta.url)) },
    settings: { image: process.env.LAB_GUEST_IMAGE, cpus: 1, memory: "1GiB", disk: "3GiB" },
    machines: [{}, { cpus: 2, memory: "512MiB", disk: "5GiB" }],
    folder: join(user.home, "drivers", "vm"),
  };

  const more = {
    async "Each guest has its own processors, memory and disk"(trial, call) {
      const script = "nproc; df -B1 --output=size / | tail -n 1; grep -oP 'MemTotal: *\\K\\d+' /proc/meminfo";
      const sizes = trial.machines.map(async (machine) => {
        const [cpus, disk, memory] = lines(await trial.bash(machine, [script], call)).map(Number);
        // The kernel and the file system each keep a little.
        return { cpus, diskGiB: Math.ceil(disk / GIB), memoryMiB: Math.ceil(memory / 1024 / 256) * 256 };
      });
      expect(await Promise.all(sizes)).toEqual([
        { cpus: 1, diskGiB: 3, memoryMiB: 1024 },
        { cpus: 2, diskGiB: 5, memoryMiB: 512 },
      ]);
    },

    async "A disk holds only what differs from the image, which stays as it was"(trial) {
      const base = join(folderOf(trial), "base.img");
      await run("cmp", [base, subject.settings.image]);
      for (const machine of trial.machines) {
        const disk = join(folderOf(trial, machine), "disk.qcow2");
        const chain = await run("qemu-img", ["info", "--force-share", "--backing-chain", "--output=json", disk]);
        const [own, below] = JSON.parse(chain);
        expect(join(below.filename)).toBe(base);
        expect(own["actual-size"]).toBeLessThan(below["actual-size"] / 2);
      }
    },

    async "A guest listens only on loopback, and the shared network has no IP socket at all"(trial) {
      const [hub, ...guests] = pidsOf(trial);
      const addressesOf = async (pid, kinds) =>
        lines(await run("ss", ["--no-header", "--numeric", "--processes", kinds]))
          .filter((line) => line.includes(`pid=${pid},`))
          .map((line) => line.match(/(\S+):\d+ /)[1]);
      expect(await addressesOf(hub, "-atuw")).toEqual([]);
      // A guest's own lookups leave through UDP sockets, as they would through any NAT.
      for (const guest of guests) expect(await addressesOf(guest, "-lt")).toEqual(["127.0.0.1"]);
    },

    async "A guest whose host key is not the pinned one gets no command"(trial, call) {
      const [machine] = trial.machines;
      const path = join(folderOf(trial, machine), "guest.json");
      const record = readFileSync(path, "utf8");
      writeFileSync(path, JSON.stringify({ ...JSON.parse(record), hostKey: newKeyPair().public }));
      try {
        for (const attempt of [() => trial.bash(machine, ["true"], call), () => trial.fleet.ensure(machine, call)])
          await expect(attempt()).rejects.toMatchObject({
            problem: { code: "host-key-changed", message: expect.stringMatching(/offers SHA256:.* has SHA256:/) },
          });
      } finally {
        writeFileSync(path, record);
      }
    },

    async "`ensure` brings back a shared network that was killed, under running guests"(trial, call) {
      const [hub, ...guests] = pidsOf(trial);
      process.kill(hub, "SIGKILL");
      await eventually(async () => expect(await isAlive(hub)).toBe(false));
      expect((await trial.fleet.list(call)).map(({ state }) => state)).toEqual(["stopped", "stopped"]);
      await trial.fleet.ensure(trial.machines[0], call);
      await expectToReachEachOther(trial, call);
      expect(pidsOf(trial).slice(1)).toEqual(guests);
    },

    async "Stopped guests are started by a daemon, outlive it, and are found by the next"(trial, call) {
      const { name } = trial.request.cluster;
      const bash = (machine, [script, ...args]) =>
        user.quorate("exec", name, machine, "--", "bash", "-c", script, "test", ...args);
      const onBoth = (work) => Promise.all(trial.machines.map(work));

      const stopped = pidsOf(trial);
      // It is not synced, so only an orderly shutdown keeps it.
      await onBoth((machine) => trial.bash(machine, ["uname -n >~/kept"], call));
      await onBoth((machine) => trial.fleet.power(machine, "off", call));
      await eventually(async () => expect(await Promise.all(stopped.map(isAlive))).toEqual([false, false, false]));

      await storeCreate(user, trial);
      await user.quorate("daemon", "start");
      const started = await eventually(() => {
        const pids = pidsOf(trial);
        expect(pids).not.toContain(0);
        return pids;
      });
      const { pid } = await user.json("daemon", "status");
      // Its whole process group, while the guests boot.
      process.kill(-pid, "SIGKILL");
      await eventually(async () => expect(await isAlive(pid)).toBe(false));

      await user.quorate("daemon", "start");
      await awaitEvent(
        user,
        name,
        ({ type, step }) => type === "step.succeeded" && typeOfStep(step) === "machine.ensure",
      );
      await user.quorate("cancel", name);
      await onBoth((machine) => trial.fleet.power(machine, "on", call));

      await user.quorate("daemon", "stop");
      await user.quorate("daemon", "start");
      expect(await onBoth((machine) => bash(machine, ["cat ~/kept"]))).toEqual(trial.machines);
      await expectToReachEachOther(trial, call, bash);
      expect(pidsOf(trial)).toEqual(started);
    },
  };

  describeConformance("keeps the contract", subject, { more });
});
