import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { awaitPhase, certificatesOf } from "../support/cluster.ts";
import { BUNDLE, EARLIER, LATEST } from "../support/hosts.ts";
import { expectToLoadImage } from "../support/images.ts";
import { describeWith } from "../support/needs.ts";
import { pidIn } from "../support/run.ts";
import { expectHidden, plantSecret } from "../support/secrets.ts";
import { userForSuite } from "../support/user.ts";

describeWith(["nats-server", "kubectl", "the lab's guest image"], "a cluster in a virtual machine", () => {
  const user = userForSuite();
  const spec = {
    apiVersion: "quorate/v1",
    name: "slow",
    driver: { name: "vm", image: process.env.LAB_GUEST_IMAGE },
    kubernetes: { bundle: `${process.env.LAB_BUNDLES}/${EARLIER}.tar` },
    servers: 1,
  };
  const file = user.write("vm.yaml", spec);
  const node = async () => (await user.get("nodes")).items[0];
  const folder = async () => join(user.home, "drivers", "vm", (await user.json("status", "slow")).id);

  test("becomes Ready, and runs a pod", async () => {
    await user.quorate("apply", "-f", file);
    expect(await user.json("status", "slow")).toMatchObject({
      phase: "Ready",
      nodes: [{ name: "slow-server-1", ready: true, etcd: "leader" }],
    });
    expect((await node()).status.nodeInfo.kernelVersion).toContain("cloud");
    const lookUp = ["nslookup", "-type=a", "-timeout=30", "kubernetes.default.svc.cluster.local."];
    await user.kubectl("run", "asker", "--image=busybox:stable", "--restart=Never", "--", ...lookUp);
    await user.kubectl("wait", "pod/asker", "--for=jsonpath={.status.phase}=Succeeded", "--timeout=10m");
    expect(await user.kubectl("logs", "asker")).toMatch(/Address: 10\.96\.0\.1$/m);
  });

  test("hides a Secret's value", async () =>
    expectHidden(user, "slow", "server-1", await plantSecret(user, "password")));

  test("runs an image that was loaded from Docker", () => expectToLoadImage(user, "slow", ["slow-server-1"]));

  test("is adopted once its record is lost", async () => {
    const { id } = await user.json("status", "slow");
    await user.quorate("daemon", "stop");
    rmSync(join(user.home, "clusters"), { recursive: true });
    await user.quorate("adopt", "-f", file);
    expect(await user.json("status", "slow")).toMatchObject({ id, phase: "Ready" });
  });

  test("serves a new SAN", async () => {
    const san = "k8s.example.test";
    const ask = ["--tls-server-name", san, "get", "nodes"];
    expect((await user.tryKubectl(...ask)).stderr).toContain(`not ${san}`);
    await user.quorate("apply", "-f", user.write("san.yaml", { ...spec, api: { sans: [san] } }), "--yes");
    expect(await user.kubectl(...ask)).toContain("slow-server-1");
  });

  test("is upgraded", async () => {
    await user.quorate("upgrade", "slow", "--kubernetes-version", LATEST, "--bundle", BUNDLE, "--yes");
    expect((await node()).status.nodeInfo.kubeletVersion).toBe(LATEST);
    expect(await user.json("status", "slow")).toMatchObject({ phase: "Ready", kubernetesVersion: LATEST, notes: [] });
  });

  test("has its certificates renewed", async () => {
    const served = async () => (await certificatesOf(user, "slow")).find(({ name }) => name.endsWith("/apiserver.crt"));
    const before = await served();
    await user.quorate("certs", "renew", "slow", "--yes");
    expect(Date.parse((await served()).expiresAt)).toBeGreaterThan(Date.parse(before.expiresAt));
  });

  test("gets new CAs, and then refuses the old kubeconfig", async () => {
    const old = ["--kubeconfig", user.write("old", await user.quorate("kubeconfig", "slow"))];
    await user.quorate("certs", "rotate-ca", "slow", "--yes");
    expect((await user.tryKubectl(...old, "--insecure-skip-tls-verify", "get", "nodes")).stderr).toContain("logged in");
    await user.kubectl("get", "nodes");
    expect(await user.json("status", "slow")).toMatchObject({ phase: "Ready", notes: [] });
  });

  test("returns after its host has gone down", async () => {
    const [before, own] = [await node(), await folder()];
    await user.quorate("exec", "slow", "server-1", "--", "sync");
    await user.quorate("daemon", "stop");
    for (const qemu of [own, join(own, "guests", "slow-server-1")])
      process.kill(pidIn(join(qemu, "qemu.pid")), "SIGKILL");

    await user.quorate("apply", "slow");
    await awaitPhase(user, "slow", "Ready");
    const after = await node();
    expect(after.metadata.uid).toBe(before.metadata.uid);
    expect(after.status.nodeInfo.bootID).not.toBe(before.status.nodeInfo.bootID);
  });

  test("is deleted", async () => {
    const own = await folder();
    await user.quorate("delete", "slow", "--yes");
    expect(existsSync(own)).toBe(false);
  });
});
