import { beforeAll, expect, test } from "vitest";
import { expectVersion } from "../support/cluster.ts";
import { bundleOf, on, VERSIONS } from "../support/hosts.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { etcdVersionsOn } from "../support/upgrades.ts";
import { userForSuite } from "../support/user.ts";

const NAME = "test-etcd";
const SERVER = `${NAME}-server-1`;
const [FROM, TO] = ["v1.36.", "v1.37."].map((minor) => VERSIONS.find((version) => version.startsWith(minor)));

describeWith([...CLUSTERS, "the lab"], "an only server on its way to etcd 3.7", () => {
  const user = userForSuite();
  const file = (more) =>
    user.write("cluster.yaml", { name: NAME, driver: { image: `quorate-lab/node:${FROM}` }, ...more });
  const upgradeWith = (clusterConfiguration) => {
    const later = file({ kubernetes: { version: TO, bundle: bundleOf(TO) }, kubeadm: { clusterConfiguration } });
    return user.try(["apply", "-f", later, "--yes"]);
  };
  const flag = (name, value) => ({ extraArgs: [{ name, value }] });
  const expectEtcd = async (minor) => expect((await etcdVersionsOn([SERVER]))[0]).toContain(`${minor}.`);
  const expectAsBefore = async () => {
    expect(await user.json("status", NAME)).toMatchObject({ phase: "Ready", kubernetesVersion: FROM, notes: [] });
    await expectEtcd("3.6");
  };

  beforeAll(() => user.quorate("create", "-f", file()));

  test("is not stopped for a flag that the new etcd lacks", async () => {
    const before = await on(SERVER, "pgrep -x 'kubelet|etcd'");
    const { stderr } = await upgradeWith({ etcd: { local: flag("experimental-compact-hash-check-time", "1m") } });
    expect(stderr).toMatch(/etcd:3\.7.* does not start: flag provided but not defined: -experimental-compact/s);
    expect(await on(SERVER, "pgrep -x 'kubelet|etcd'")).toBe(before);
    await expectAsBefore();
  });

  test("is rolled back where the new etcd ends before it opens the data", async () => {
    const { stderr } = await upgradeWith({ etcd: { local: flag("heartbeat-interval", "5000") } });
    expect(stderr).toContain(`undone on ${SERVER}`);
    await expectAsBefore();
  });

  test("keeps a new etcd that has opened the data, and goes on once the fault is put right", async () => {
    const { stderr } = await upgradeWith({ apiServer: flag("no-such-flag", "1") });
    expect(stderr).toMatch(/etcd cannot go back from 3\.7/);
    await expectEtcd("3.7");
    expect(await upgradeWith({})).toMatchObject({ status: 0 });
    await expectVersion(user, TO, 1);
  });

  test("has no neighbour with etcd 3.5 under Kubernetes 1.36", async () => {
    const kubeadm = { clusterConfiguration: { etcd: { local: { imageTag: "3.5.36-0" } } } };
    const result = await user.try(["create", "-f", file({ name: "other", kubernetes: { version: FROM }, kubeadm })]);
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(`${FROM} cannot run etcd 3.5.36`) });
  });
});
