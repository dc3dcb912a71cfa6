import { rmSync, writeFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { freePort } from "../../packages/sdk/src/ports.ts";
import { destroy, etcdVoters, eventually, serversOf } from "../support/cluster.ts";
import { on } from "../support/hosts.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { docker } from "../support/run.ts";
import { userForSuite } from "../support/user.ts";

const NAME = "test-drift";
const SERVERS = serversOf(NAME, 3);
const AGENT = `${NAME}-agent-1`;

const volumesOf = (label) => docker("volume", "ls", "--quiet", "--filter", `label=${label}`);

describeWith(CLUSTERS, "a cluster that somebody else has changed", () => {
  const user = userForSuite();
  const system = (...args) => user.kubectl("--namespace=kube-system", ...args);
  const apply = (spec) => user.quorate("apply", "-f", user.write("change.yaml", { name: NAME, ...spec }));

  async function expectWhole() {
    expect(await user.json("status", NAME)).toMatchObject({ phase: "Ready", problems: [], advice: null });
    await user.kubectl("get", "configmap", "precious");
  }

  const awaitProblem = (text) =>
    eventually(async () => {
      const status = await user.json("status", NAME);
      expect(status.problems).toContainEqual(expect.stringContaining(text));
      return status;
    });

  beforeAll(async () => {
    const spec = {
      name: NAME,
      servers: 3,
      agents: [{ labels: { zone: "a" } }],
      ports: [`${await freePort()}:30080`],
      localRegistry: await freePort(),
      files: [{ source: user.write("motd", "applied"), path: "/etc/motd.quorate" }],
    };
    await user.quorate("create", "-f", user.write("cluster.yaml", spec));
    await user.kubectl("create", "configmap", "precious");
    await expectWhole();
  });

  test.each([
    ["the Deployment coredns is gone", () => system("delete", "deployment", "coredns")],
    ["the Service kube-dns is gone", () => system("delete", "service", "kube-dns")],
    ["the ConfigMap kubeadm-config is gone", () => system("delete", "configmap", "kubeadm-config")],
    [`the container ${NAME}-ports is stopped`, () => docker("stop", "--time=0", `${NAME}-ports`)],
    [`the container ${NAME}-registry is gone`, () => docker("rm", "--force", `${NAME}-registry`)],
    ["its Node lacks the label zone=a", () => user.kubectl("label", "node", AGENT, "zone-")],
    ["/etc/motd.quorate has been changed", () => on(AGENT, "echo edited >/etc/motd.quorate")],
    ["the route to the pods in", () => on(AGENT, "systemctl stop quorate-network; ip route flush proto 177")],
    ["the firewall's rules for pods are gone", () => on(AGENT, "systemctl stop quorate-network; iptables -F FORWARD")],
    ["the service quorate-network is stopped", () => on(AGENT, "systemctl stop quorate-network")],
    ["the service kubelet is not enabled", () => on(AGENT, "systemctl disable kubelet")],
    ["kube-scheduler.yaml is gone", () => on(SERVERS[1], "rm /etc/kubernetes/manifests/kube-scheduler.yaml")],
  ])("says that %s, and the repair that it advises puts that right", async (problem, change) => {
    await change();
    expect((await awaitProblem(problem)).advice).toContain(`\`quorate repair ${NAME}\``);
    await user.quorate("repair", NAME, "--timeout", "2m");
    await expectWhole();
  });

  test.each(["start", "repair"])(
    "has its data at a %s after its containers and network were pruned",
    async (command) => {
      await user.quorate("stop", NAME);
      for (const kind of ["container", "network"])
        await docker(kind, "prune", "--force", "--filter", `label=quorate.cluster=${NAME}`);
      expect(await docker("ps", "--all", "--quiet", "--filter", `name=${NAME}-server`)).toBe("");
      await user.quorate(command, NAME, "--timeout", "4m");
      await expectWhole();
      expect(await on(AGENT, "cat /etc/motd.quorate")).toBe("applied");
      expect(await on(AGENT, "ls /etc/containerd/certs.d")).toContain("localhost:");
    },
  );

  test("has a problem in status and in doctor while its scheduled snapshots fail", async () => {
    await apply({ snapshots: { every: "10s" } });
    await eventually(async () => expect((await user.json("snapshot", "list", NAME)).snapshots).not.toEqual([]));
    await eventually(() => {
      rmSync(`${user.home}/snapshots/${NAME}`, { recursive: true });
      writeFileSync(`${user.home}/snapshots/${NAME}`, "");
    });
    const problem = "scheduled snapshots fail, and the last good one is from";
    await awaitProblem(problem);
    expect(await user.try(["doctor", NAME])).toMatchObject({ status: 1, stdout: expect.stringContaining(problem) });
  });

  test("has a dead server replaced meanwhile, in the way that the error names", async () => {
    await destroy(SERVERS[2]);
    await docker("volume", "rm", await volumesOf(`quorate.machine=${SERVERS[2]}`));
    expect(await user.try(["repair", NAME, "--yes"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("--no-snapshot"),
    });
    await user.quorate("repair", NAME, "--yes", "--no-snapshot");
    expect(await etcdVoters(SERVERS[2])).toEqual(SERVERS);
  });

  test("is deleted with the volumes that outlived their containers", async () => {
    await user.quorate("delete", NAME, "--yes");
    expect(await volumesOf(`quorate.cluster=${NAME}`)).toBe("");
  });
});
