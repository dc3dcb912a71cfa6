import { rmSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { engineContents, etcdVoters, filesOn, killDaemonAt, servedBy, serversOf } from "../support/cluster.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { typeOfStep } from "../support/steps.ts";
import { underWrites } from "../support/traffic.ts";
import { userForSuite } from "../support/user.ts";

const NAME = "test-changes";
const SERVERS = serversOf(NAME, 3);
const SAN = "k8s.example.test";

describeWith([...CLUSTERS, "the lab"], "a live cluster", () => {
  const user = userForSuite();
  const file = (more) => user.write("cluster.yaml", { name: NAME, servers: 3, ...more });
  let before = [];

  beforeAll(async () => {
    before = await engineContents();
    await user.quorate("create", "-f", file());
  });

  test("serves a new SAN on all three servers, and takes writes meanwhile, though the daemon is killed", async () => {
    const wanted = file({ api: { sans: [SAN] } });
    const { steps } = await user.json("apply", "-f", wanted, "--dry-run");
    expect(steps.filter((step) => typeOfStep(step) === "node.update")).toHaveLength(3);
    await underWrites(user, NAME, async () => {
      const { operation } = await user.json("apply", "-f", wanted, "--detach");
      await killDaemonAt(
        user,
        NAME,
        operation,
        ({ type, step }) => type === "step.succeeded" && typeOfStep(step) === "node.update",
      );
    });
    const { nodes, phase, notes } = await user.json("status", NAME);
    expect([phase, notes]).toEqual(["Ready", []]);
    for (const { address } of nodes) expect((await servedBy(address)).checkHost(SAN)).toBe(SAN);
    expect(await user.kubectl("get", "configmap", "kubeadm-config", "-n", "kube-system", "-o", "yaml")).toContain(SAN);
    expect((await user.json("apply", "-f", wanted)).operation.steps).toBe(0);
  });

  test("is adopted again once QUORATE_HOME is deleted, and can then be scaled and deleted", async () => {
    const { id, endpoint } = await user.json("status", NAME);
    const files = await Promise.all(SERVERS.map(filesOn));
    await user.quorate("daemon", "stop");
    rmSync(user.home, { recursive: true });
    rmSync(user.kubeconfig);

    await user.quorate("adopt", "-f", user.write("lost.yaml", { name: NAME }));
    expect((await user.json("spec", NAME)).api.sans).toEqual([SAN]);
    expect(await user.json("status", NAME)).toMatchObject({
      id,
      endpoint,
      phase: "Ready",
      faultTolerance: 1,
      notes: [],
    });
    expect(await Promise.all(SERVERS.map(filesOn))).toEqual(files);

    await user.quorate("scale", NAME, "--servers", "1", "--agents", "1", "--yes");
    expect(await etcdVoters(SERVERS[0])).toEqual([SERVERS[0]]);
    expect((await user.get("nodes")).items.map(({ metadata }) => metadata.name)).toEqual([
      `${NAME}-agent-1`,
      SERVERS[0],
    ]);
    await user.quorate("delete", NAME, "--yes");
    expect(await engineContents()).toEqual(before);
  });
});
