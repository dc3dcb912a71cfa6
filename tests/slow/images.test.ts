import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { destroy } from "../support/cluster.ts";
import { HOSTS, listOf, operatorOf } from "../support/hosts.ts";
import { loadedOn, loadFile } from "../support/images.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { docker } from "../support/run.ts";
import { userForSuite } from "../support/user.ts";

const NAME = "test-images";
const [SERVER, FIRST, SECOND] = ["server-1", "agent-1", "agent-2"].map((node) => `${NAME}-${node}`);
const [APP, LOCAL, GONE] = ["test-app:dev", "test-local:dev", "test-gone:dev"];

describeWith(CLUSTERS, "a node that joins after images were loaded", () => {
  const user = userForSuite();
  let latest = "";

  test("gets the latest load for all nodes, and none that was for some", async () => {
    await user.quorate("create", NAME, "--agents", "1");
    await loadFile(user, NAME, APP, "the first");
    latest = await loadFile(user, NAME, APP, "the second");
    await loadFile(user, NAME, APP, "a trial", "--node", SERVER);
    await loadFile(user, NAME, LOCAL, "for one node", "--node", SERVER);
    // Their containers are made again, with nothing but /var.
    await user.quorate("stop", NAME);
    await docker("rm", SERVER, FIRST);
    await user.quorate("start", NAME);
    await user.quorate("scale", NAME, "--agents", "2");
    expect([await loadedOn(SECOND, APP), await loadedOn(SECOND, LOCAL)]).toEqual([latest, undefined]);
  });

  test("gets it in a repair from a node that was given it, and only warns of one that no node has any more", async () => {
    await loadFile(user, NAME, GONE, "removed since");
    for (const node of [SERVER, SECOND])
      await docker("exec", node, "ctr", "-n", "k8s.io", "images", "remove", `docker.io/library/${GONE}`);
    await destroy(FIRST);
    const { status, stderr } = await user.try(["repair", NAME, "--yes"]);
    expect([status, stderr]).toEqual([0, expect.stringMatching(/agent-1 did not get \S+test-gone:dev: .*not found/)]);
    expect(await loadedOn(FIRST, APP)).toBe(latest);
  });
});

describeWith(HOSTS, "a host that joins after an image was loaded", () => {
  const { user, file } = operatorOf(2);

  test("gets it", async () => {
    await user.quorate("apply", "-f", file({ servers: listOf("host1") }));
    const id = await loadFile(user, "prod", APP, randomBytes(32 * 2 ** 20));
    await user.quorate("apply", "-f", file({ servers: listOf("host1"), agents: listOf("host2") }));
    expect(await loadedOn("host2", APP)).toBe(id);
  });
});
