import { rmSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { awaitPhase, engineContents, etcdVoters, filesOn, serversOf } from "../support/cluster.ts";
import { expectFamilies, NODE_PORT, startWebServices } from "../support/families.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { docker } from "../support/run.ts";
import { userForSuite } from "../support/user.ts";
import { awaitPage } from "../support/web.ts";

const NAME = "test-ipv6";
const [SERVER, AGENT] = [`${NAME}-server-1`, `${NAME}-agent-1`];

describeWith([...CLUSTERS, "the lab"], "a cluster on Docker whose pods have only IPv6", () => {
  const user = userForSuite();
  const file = (more) => user.write("cluster.yaml", { name: NAME, ...more });
  let before = [];
  let pod: string;

  beforeAll(async () => {
    before = await engineContents();
    await user.quorate(
      "create",
      "-f",
      file({ agents: 1, network: { ipFamily: "ipv6" }, ports: [`8086:${NODE_PORT}`] }),
    );
    pod = await startWebServices(user, AGENT);
  });

  test("has pods and Services that answer across nodes, and on a published port", async () => {
    await expectFamilies(user, ["IPv6"]);
    await awaitPage(8086, pod);
  });

  test("cannot change its family", async () => {
    const { status, stderr } = await user.try(["apply", "-f", file({ network: { ipFamily: "dual" } })]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("network.ipFamily")]);
  });

  test("reports rules that are gone, and an apply puts them back", async () => {
    await docker("exec", AGENT, "bash", "-ec", "systemctl stop quorate-network; ip6tables -t mangle -F PREROUTING");
    expect((await user.json("status", NAME)).problems.join()).toContain("the firewall's rules for pods are gone");
    await user.quorate("apply", NAME);
    expect(await user.json("status", NAME)).toMatchObject({ phase: "Ready", problems: [] });
  });

  test("is adopted again, unchanged, from a file that names no family", async () => {
    const files = await filesOn(SERVER);
    await user.quorate("daemon", "stop");
    rmSync(user.home, { recursive: true });
    await user.quorate("adopt", "-f", file({ ports: [`8086:${NODE_PORT}`] }));
    expect(await filesOn(SERVER)).toEqual(files);
    expect(await user.json("status", NAME)).toMatchObject({ phase: "Ready", problems: [] });
  });

  test("returns once its containers and its network have been pruned", async () => {
    await user.quorate("stop", NAME);
    await docker("rm", SERVER, AGENT);
    await docker("network", "rm", `quorate-${NAME}`);
    await user.quorate("start", NAME);
    await expectFamilies(user, ["IPv6"]);
    await awaitPage(8086, pod);
  });

  test("grows to three servers", async () => {
    await user.quorate("scale", NAME, "--servers", "3", "--yes");
    expect(await etcdVoters(SERVER)).toEqual(serversOf(NAME, 3));
    await expectFamilies(user, ["IPv6"]);
    expect(await awaitPhase(user, NAME, "Ready")).toMatchObject({ faultTolerance: 1 });
  });

  test("leaves nothing when it is deleted", async () => {
    await user.quorate("delete", NAME, "--yes");
    expect(await engineContents()).toEqual(before);
  });
});
