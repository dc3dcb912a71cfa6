import { expect, onTestFinished, test } from "vitest";
import { engineContents } from "../support/cluster.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { docker, lines } from "../support/run.ts";
import { userForTest } from "../support/user.ts";

describeWith(CLUSTERS, "on one Docker engine", () => {
  test("two clusters are created at once, on different subnets and ports", async () => {
    const user = userForTest();
    const created = await Promise.all([
      user.json("create", "test-left"),
      user.json("create", "test-right", "--no-switch-context"),
    ]);
    expect(created.map(({ cluster }) => cluster.phase)).toEqual(["Ready", "Ready"]);
    expect(created[0].cluster.endpoint).not.toBe(created[1].cluster.endpoint);
    const subnets = await docker(
      "network",
      "inspect",
      "--format",
      "{{(index .IPAM.Config 0).Subnet}}",
      "quorate-test-left",
      "quorate-test-right",
    );
    expect(new Set(lines(subnets)).size).toBe(2);
    expect(await user.kubectl("get", "nodes", "-o", "name")).toBe("node/test-left-server-1");

    // A cluster is looked for on the engine that made it, whatever this shell says.
    const { status, stderr } = await user.try(["delete", "test-left", "--yes"], {
      env: { DOCKER_HOST: `unix://${user.folder}/absent.sock` },
    });
    expect(status, stderr).toBe(0);
    expect(await docker("ps", "-aq", "--filter", "label=quorate.cluster=test-left")).toBe("");
    expect(await user.kubectl("--context", "quorate-test-right", "get", "nodes", "-o", "name")).toBe(
      "node/test-right-server-1",
    );
  });

  test("a 50-character name can be created, deleted and created again, past planted volumes", async () => {
    const name = "test-long-name-".padEnd(50, "x");
    const volumes = [`${name}-server-1`, `${name}-agent-1`];
    for (const volume of volumes) await docker("volume", "create", "--label", `quorate.cluster=${name}`, volume);
    const user = userForTest();
    onTestFinished(() => docker("volume", "rm", ...volumes));
    const before = await engineContents();

    const authorities = new Set();
    for (const round of ["first", "second"]) {
      const { cluster } = await user.json("create", name, "--agents", "1");
      expect(cluster.phase, round).toBe("Ready");
      await user.kubectl("wait", "--for=condition=Ready", "--timeout=0", `node/${name}-agent-1`);
      authorities.add(await docker("exec", `${name}-agent-1`, "cat", "/etc/kubernetes/pki/ca.crt"));
      for (const volume of volumes) expect(await docker("ps", "-aq", "--filter", `volume=${volume}`)).toBe("");
      await user.quorate("delete", name, "--yes");
      expect(await engineContents()).toEqual(before);
    }
    expect(authorities.size).toBe(2);
  });
});
