import { beforeAll, expect, test } from "vitest";
import { awaitEvent } from "../support/cluster.ts";
import { HOSTS, listOf, NET, on, operatorOf } from "../support/hosts.ts";
import { describeWith } from "../support/needs.ts";
import { docker, lines } from "../support/run.ts";
import { typeOfStep } from "../support/steps.ts";

const SERVERS = ["host1", "host2", "host3"];
const PROGRAMS = /kube|etcd|haproxy|keepalived|coredns|catatonit/;

const programsOn = async (host) => lines(await on(host, "ps -eo comm=")).filter((name) => PROGRAMS.test(name));
const etcdOn = (host) => on(host, "pgrep -x etcd");

const ENDPOINTS = { "a balancer of their own": {}, "a floating address": { api: { vip: `${NET}.100` } } };

for (const [endpoint, spec] of Object.entries(ENDPOINTS)) {
  describeWith(HOSTS, `hosts that stay on, with ${endpoint},`, () => {
    const { user, file } = operatorOf(3);

    async function expectReady() {
      expect(await user.json("status", "prod")).toMatchObject({ phase: "Ready", faultTolerance: 1, problems: [] });
      expect(await user.kubectl("get", "configmaps", "--all-namespaces", "-o", "name")).not.toContain("drill");
      for (const host of SERVERS) await on(host, "systemctl is-enabled kubelet; systemctl is-enabled quorate-balancer");
    }

    beforeAll(() => user.quorate("apply", "-f", file({ servers: listOf(...SERVERS), ...spec })));

    test("run nothing of a stopped cluster, even after a reboot, until it is started", async () => {
      await user.quorate("stop", "prod", "--yes");
      await docker("restart", "--time", "0", "host2");
      await on("host2", "until [[ $(systemctl is-system-running) =~ running|degraded ]]; do sleep 0.2; done");
      expect(await Promise.all(SERVERS.map(programsOn))).toEqual([[], [], []]);
      await user.quorate("start", "prod");
      await expectReady();
    });

    test("pass a drill", async () => {
      const { passed, rounds } = (await user.json("drill", "prod", "--yes")).operation.drill;
      expect([passed, rounds.length]).toEqual([true, 3]);
      await expectReady();
    });

    test("get their server back when the daemon is killed in a drill", async () => {
      const { pid } = await user.json("daemon", "status");
      const { operation } = await user.json("drill", "prod", "--yes", "--detach");
      await awaitEvent(
        user,
        "prod",
        (event) => event.operation === operation.id && typeOfStep(event.step) === "drill.keep-writing",
      );
      process.kill(pid, "SIGKILL");
      expect(await Promise.all(SERVERS.map(programsOn))).toContainEqual([]);
      expect(await user.try(["wait", "prod"])).toMatchObject({
        status: 1,
        stderr: expect.stringContaining("[cancelled]"),
      });
      await expectReady();
    });

    test("restart Kubernetes on each", async () => {
      const before = await Promise.all(SERVERS.map(etcdOn));
      await user.quorate("restart", "prod");
      for (const [index, host] of SERVERS.entries()) expect(await etcdOn(host)).not.toBe(before[index]);
      await expectReady();
    });
  });
}
