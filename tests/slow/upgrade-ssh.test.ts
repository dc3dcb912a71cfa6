import { expect, test } from "vitest";
import { expectVersion, killDaemonAt } from "../support/cluster.ts";
import {
  bundleOf,
  expectPodsToMeet,
  HOSTS,
  listOf,
  on,
  operatorOf,
  startWebServers,
  VERSIONS,
  VIP,
} from "../support/hosts.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { typeOfStep } from "../support/steps.ts";
import { underWrites } from "../support/traffic.ts";
import { etcdVersionsOn } from "../support/upgrades.ts";

const SERVERS = ["host1", "host2", "host3"];
const [OLDEST, NEWEST] = [VERSIONS[0], VERSIONS.at(-1)];

describeWith([...CLUSTERS, ...HOSTS], "three servers on hosts", () => {
  const { user, file } = operatorOf(3);
  const runtimes = async () =>
    (await user.get("nodes")).items.map(({ status }) => status.nodeInfo.containerRuntimeVersion);

  test("go from the oldest version to the newest by one command, under writes, though the daemon is killed", async () => {
    // With no floating address, the client would write through a port of the daemon, which is killed below.
    const spec = { api: { vip: VIP }, servers: listOf(...SERVERS), kubernetes: { bundle: bundleOf(OLDEST) } };
    await user.quorate("create", "-f", file(spec));
    expect(await user.quorate("kubeconfig", "prod")).toContain(`https://${VIP}:6443`);
    await startWebServers(user);
    expect(await runtimes()).toEqual(Array(3).fill(expect.stringContaining("containerd://1.7.")));

    const upgrade = ["upgrade", "prod", "--kubernetes-version", NEWEST, "--bundle", process.env.LAB_BUNDLES];
    const { findings } = await user.json(...upgrade, "--dry-run");
    expect(findings.join("\n")).toMatch(
      /4: v1\.34.*4: v1\.35.*to 3\.6\.\d+, through 3\.5.*4: v1\.36.*4: v1\.37.*to 3\.7/s,
    );

    const began = Date.now();
    await underWrites(user, "prod", async () => {
      const { operation } = await user.json(...upgrade, "--detach");
      // The first node's turn in the third rollout, which takes etcd from its step to 3.6.
      const updates = new Set();
      await killDaemonAt(user, "prod", operation, ({ seq, type, step }) => {
        if (type === "step.started" && typeOfStep(step) === "node.update") updates.add(seq);
        return updates.size === 7;
      });
    });
    console.log(`${OLDEST} to ${NEWEST} took ${Math.round((Date.now() - began) / 1000)} s`);

    await expectVersion(user, NEWEST, 3);
    expect(await etcdVersionsOn(SERVERS)).toEqual(Array(3).fill(expect.stringMatching(/^3\.7\./)));
    expect(await runtimes()).toEqual(Array(3).fill(expect.stringContaining("containerd://2.3.7")));
    expect(await user.json("status", "prod")).toMatchObject({ phase: "Ready", kubernetesVersion: NEWEST, notes: [] });
    await expectPodsToMeet((...args) => user.kubectl(...args), 3);
    for (const host of SERVERS) expect(await on(host, "pgrep -c -x haproxy")).toMatch(/^[12]$/);
  });
});
