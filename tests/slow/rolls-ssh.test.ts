import { rmSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { certificatesOf, killDaemonAt } from "../support/cluster.ts";
import { BUNDLE, EARLIER, HOSTS, LATEST, listOf, on, operatorOf, VIP } from "../support/hosts.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { balance, HERE, listen, startEtcd } from "../support/own-services.ts";
import { expectReadable, plantSecret } from "../support/secrets.ts";
import { typeOfStep } from "../support/steps.ts";
import { underWrites } from "../support/traffic.ts";

const ALL = ["host1", "host2", "host3"];
const HEALTHY = { phase: "Ready", faultTolerance: 1, notes: [] };

describeWith([...CLUSTERS, ...HOSTS], "three servers on hosts", () => {
  const { user, file } = operatorOf(3);
  const servers = listOf(...ALL);
  const moved = { servers, api: { endpoint: `${HERE}:16443` } };

  beforeAll(async () => {
    await user.quorate("create", "-f", file({ servers }));
    const balancer = await listen(16_443, balance);
    return () => void balancer.close();
  });

  test("have their certificates renewed under writes, and not by a dry run", async () => {
    const before = await certificatesOf(user, "prod");
    const { steps } = await user.json("certs", "renew", "prod", "--dry-run");
    expect(steps.filter((step) => typeOfStep(step) === "node.update")).toHaveLength(3);
    expect(await certificatesOf(user, "prod")).toEqual(before);

    await underWrites(user, "prod", () => user.quorate("certs", "renew", "prod"));
    const leaves = (all) => all.filter(({ authority }) => !authority).map(({ expiresAt }) => Date.parse(expiresAt));
    expect(Math.min(...leaves(await certificatesOf(user, "prod")))).toBeGreaterThan(Math.max(...leaves(before)));
  });

  test("move to the user's load balancer under writes", async () => {
    await underWrites(user, "prod", () => user.quorate("apply", "-f", file(moved), "--yes"));
    expect(await user.json("status", "prod")).toMatchObject({ ...HEALTHY, endpoint: `https://${HERE}:16443` });
    expect(await user.kubectl("config", "view", "-o", "jsonpath={..server}")).toBe(`https://${HERE}:16443`);
    for (const host of ALL) await on(host, "! pgrep haproxy");
  });

  test("get new CAs, and a Node that Quorate does not know is named first", async () => {
    const stranger = user.write("node.yaml", { apiVersion: "v1", kind: "Node", metadata: { name: "stranger" } });
    await user.kubectl("apply", "-f", stranger);
    expect(await user.quorate("certs", "rotate-ca", "prod", "--dry-run")).toContain("does not know stranger");
    await user.kubectl("delete", "-f", stranger);

    const old = ["--kubeconfig", user.write("old", await user.quorate("kubeconfig", "prod"))];
    await user.quorate("certs", "rotate-ca", "prod", "--yes");
    expect((await user.tryKubectl(...old, "--insecure-skip-tls-verify", "get", "nodes")).stderr).toContain("logged in");
    await user.kubectl("get", "nodes");
    expect(await user.json("status", "prod")).toMatchObject(HEALTHY);
  });

  test("are adopted once QUORATE_HOME is deleted, though the daemon is killed", async () => {
    const { id } = await user.json("status", "prod");
    await user.quorate("daemon", "stop");
    rmSync(user.home, { recursive: true });
    await user.quorate("daemon", "start");
    const { pid } = await user.json("daemon", "status");
    await user.quorate("adopt", "-f", file(moved), "--detach");
    process.kill(pid, "SIGKILL");
    await user.quorate("wait", "prod");
    expect((await user.json("events", "prod")).events.map(({ type }) => type)).toContain("operation.resumed");
    expect(await user.json("status", "prod")).toMatchObject({ id, ...HEALTHY });
  });
});

describeWith([...CLUSTERS, ...HOSTS], "two servers on an external etcd", () => {
  const { user, file } = operatorOf(2);
  let etcd: Awaited<ReturnType<typeof startEtcd>>;

  beforeAll(async () => {
    etcd = await startEtcd(user);
  });
  afterAll(() => {
    for (const { child } of etcd.members) child.kill("SIGKILL");
  });

  test("are upgraded, though the daemon is killed, and have their certificates renewed", async () => {
    const kubernetes = { bundle: `${process.env.LAB_BUNDLES}/${EARLIER}.tar` };
    // With no floating address, the client would write through a port of the daemon, which is killed below.
    const spec = {
      api: { vip: VIP },
      servers: listOf("host1", "host2"),
      etcd: { external: etcd.external },
      kubernetes,
    };
    await user.quorate("create", "-f", file(spec));
    await underWrites(user, "prod", async () => {
      const upgrade = ["upgrade", "prod", "--kubernetes-version", LATEST, "--bundle", BUNDLE, "--yes", "--detach"];
      const { operation } = await user.json(...upgrade);
      await killDaemonAt(user, "prod", operation, ({ step }) => typeOfStep(step) === "update.verify");
      await user.quorate("certs", "renew", "prod", "--yes");
    });
    expect(await user.json("status", "prod")).toMatchObject({ ...HEALTHY, kubernetesVersion: LATEST });
  });

  test("have their Secrets' key replaced", async () => {
    const secret = await plantSecret(user, "password");
    await underWrites(user, "prod", () => user.quorate("secrets", "rotate-key", "prod"));
    expect(await on("host2", "grep -o 'name\":\"[0-9]*' /etc/quorate/security/encryption.json")).toBe('name":"2');
    await expectReadable(user, secret);
  });
});
