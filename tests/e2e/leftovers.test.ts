import { existsSync, readFileSync, rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { awaitEvent, engineContents } from "../support/cluster.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { attempt, docker, lines, run } from "../support/run.ts";
import { typeOfStep } from "../support/steps.ts";
import { userForTest } from "../support/user.ts";

const containersOf = async (name) =>
  lines(await docker("ps", "-a", "--filter", `label=quorate.cluster=${name}`, "--format", "{{.Names}}")).sort();

describeWith(CLUSTERS, "what earlier clusters leave behind", () => {
  test("stopped containers of a cluster whose state is gone are named, and neither used nor removed", async () => {
    const name = "test-leftovers";
    const before = await engineContents();
    const user = userForTest();
    await user.quorate("create", name, "--detach");
    await awaitEvent(
      user,
      name,
      ({ type, step }) => type === "step.succeeded" && typeOfStep(step) === "certificates.issue",
    );
    await user.quorate("daemon", "stop");
    rmSync(user.home, { recursive: true });
    const containers = await containersOf(name);
    onTestFinished(() =>
      attempt("sh", ["-c", `docker rm -fv ${containers.join(" ")}; docker network rm quorate-${name}`]),
    );
    await docker("stop", "--time", "0", ...containers);

    const { status, stderr } = await user.try(["create", name, "--servers", "3"]);
    expect(status).toBe(2);
    expect(stderr).toContain(`left the containers ${name}-balancer, ${name}-server-1`);
    await user.quorate("delete", name, "--yes");
    expect(lines(await docker("inspect", "--format", "{{.State.Status}}", ...containers))).toEqual([
      "exited",
      "exited",
    ]);

    await run("sh", ["-c", stderr.match(/docker rm .*?network rm \S+/)[0]]);
    expect(await engineContents()).toEqual(before);
  });

  test("a server that cannot become healthy fails the create with its own last error, and is kept until deleted", async () => {
    const name = "test-stall";
    const before = await engineContents();
    const user = userForTest();
    const kubeadm = { clusterConfiguration: { apiServer: { extraArgs: [{ name: "no-such-flag", value: "1" }] } } };
    const { status, stderr } = await user.try([
      "create",
      "-f",
      user.write("cluster.yaml", { name, servers: 3, kubeadm }),
    ]);

    expect(status).toBe(1);
    // The API servers start side by side, so any of them may be the first to fail.
    expect(stderr).toMatch(/^Error: .*kube-apiserver on test-stall-server-\d.*unknown flag: --no-such-flag/m);
    for (const command of ["status", "apply", "delete"]) expect(stderr).toContain(`quorate ${command} ${name}`);
    expect(await containersOf(name)).toHaveLength(4);
    expect(await user.json("status", name)).toMatchObject({ phase: "Failed" });

    const retried = await user.try(["apply", name, "--timeout", "5s"]);
    expect(retried.status).toBe(1);
    expect(retried.stderr).toMatch(
      /^Error: Waiting for kube-apiserver on test-stall-server-\d timed out after 5 s.*unknown flag/m,
    );

    await user.quorate("delete", name, "--yes");
    expect(await engineContents()).toEqual(before);
    expect([...user.homeFiles().values()].filter((content) => content.includes("PRIVATE KEY"))).toEqual([]);
    expect(existsSync(user.kubeconfig) && readFileSync(user.kubeconfig, "utf8").includes(name)).toBe(false);
  });

  test.each([0, 1500])("delete cancels a create that is %i ms old, and leaves nothing", async (age) => {
    const before = await engineContents();
    const user = userForTest();
    await user.quorate("create", "test-early", "--servers", "3", "--detach");
    await new Promise((resolve) => setTimeout(resolve, age));
    await user.quorate("delete", "test-early", "--yes");
    expect(await engineContents()).toEqual(before);
  });
});
