import { beforeAll, expect, test } from "vitest";
import { expectVersion } from "../support/cluster.ts";
import { bundleOf, on, VERSIONS } from "../support/hosts.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { etcdVersionsOn } from "../support/upgrades.ts";
import { userForSuite } from "../support/user.ts";

const NAME = "test-etcd";
const SERVER = `${NAME}-server-1`;
const FROM = "v1.34.3";
const [NEXT, LAST] = ["v1.35.", "v1.36."].map((minor) => VERSIONS.find((version) => version.startsWith(minor)));

describeWith([...CLUSTERS, "the lab"], "an only server on its way to etcd 3.6", () => {
  const user = userForSuite();
  const file = (more) =>
    user.write("cluster.yaml", { name: NAME, driver: { image: `quorate-lab/node:${FROM}` }, ...more });
  const upgradeWith = (version, clusterConfiguration) => {
    const later = file({ kubernetes: { version, bundle: bundleOf(version) }, kubeadm: { clusterConfiguration } });
    return user.try(["apply", "-f", later, "--yes"]);
  };
  const flag = (name, value) => ({ extraArgs: [{ name, value }] });
  const etcd = async () => (await etcdVersionsOn([SERVER]))[0];

  beforeAll(() => user.quorate("create", "-f", file()));

  test("is not stopped for a flag that the new etcd lacks", async () => {
    const before = await on(SERVER, "pgrep -x 'kubelet|etcd'");
    const { stderr } = await upgradeWith(NEXT, { etcd: { local: flag("enable-v2", "false") } });
    expect(stderr).toMatch(/etcd:3\.6.* does not start: flag provided but not defined: -enable-v2/s);
    expect(await on(SERVER, "pgrep -x 'kubelet|etcd'")).toBe(before);
    expect(await user.json("status", NAME)).toMatchObject({ phase: "Ready", kubernetesVersion: FROM, notes: [] });
  });

  test("is rolled back to the step where the new etcd ends before it opens the data", async () => {
    // 3.6 knows this flag, but not beside the feature gate that kubeadm gives it.
    const { stderr } = await upgradeWith(NEXT, { etcd: { local: flag("experimental-initial-corrupt-check", "true") } });
    expect(stderr).toContain(`undone on ${SERVER}`);
    expect(await etcd()).toBe("3.5.36");
    expect((await user.json("status", NAME)).notes).toEqual([expect.stringContaining(`to ${NEXT} is unfinished`)]);
  });

  test("keeps a new etcd that has opened the data", async () => {
    const { stderr } = await upgradeWith(NEXT, { apiServer: flag("no-such-flag", "1") });
    expect(stderr).toMatch(/etcd cannot go back from 3\.6/);
    expect(await etcd()).toMatch(/^3\.6\./);
  });

  test("finishes that upgrade and takes the next once the fault is put right, with its image's containerd", async () => {
    const { status, stderr } = await upgradeWith(LAST, {});
    expect(status, stderr).toBe(0);
    await expectVersion(user, LAST, 1);
    expect((await user.get("node", SERVER)).status.nodeInfo.containerRuntimeVersion).toContain("containerd://1.7.");
    expect(await user.json("status", NAME)).toMatchObject({ phase: "Ready", notes: [] });
  });

  test("a new cluster of Kubernetes 1.36 with etcd 3.5 is refused", async () => {
    const kubeadm = { clusterConfiguration: { etcd: { local: { imageTag: "3.5.36-0" } } } };
    const result = await user.try([
      "create",
      "-f",
      file({ name: "other", driver: { image: `quorate-lab/node:${LAST}` }, kubernetes: { version: LAST }, kubeadm }),
    ]);
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(`${LAST} cannot run etcd 3.5.36`) });
  });
});
