import { beforeAll, expect, test } from "vitest";
import { awaitEvent, awaitPhase, serversOf } from "../support/cluster.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { docker, lines } from "../support/run.ts";
import { typeOfStep } from "../support/steps.ts";
import { userForSuite } from "../support/user.ts";

const NAME = "test-drill";

const stopped = async () =>
  lines(await docker("ps", "--all", "--filter", `name=${NAME}`, "--filter", "status=exited", "--format", "{{.Names}}"));

describeWith(CLUSTERS, "a drill that has cut a server off puts everything back", () => {
  const user = userForSuite();

  async function cutOne(...flags) {
    const { operation } = await user.json("drill", NAME, "--yes", "--detach", ...flags);
    await awaitEvent(
      user,
      NAME,
      (event) => event.operation === operation.id && typeOfStep(event.step) === "drill.keep-writing",
    );
  }

  async function expectPutBack(code) {
    expect(await user.try(["wait", NAME])).toMatchObject({ status: 1, stderr: expect.stringContaining(`[${code}]`) });
    expect(await stopped()).toEqual([]);
    expect(await awaitPhase(user, NAME, "Ready")).toMatchObject({ faultTolerance: 1 });
    expect(await user.kubectl("get", "configmaps", "--all-namespaces", "-o", "name")).not.toContain("drill");
  }

  beforeAll(() => user.quorate("create", NAME, "--servers", "3"));

  test("when it runs out of time", async () => {
    await cutOne("--timeout", "5s");
    await expectPutBack("timeout");
  });

  test("before the daemon stops", async () => {
    await cutOne();
    await user.quorate("daemon", "stop");
    expect(await stopped()).toEqual([]);
    await expectPutBack("cancelled");
  });

  test("when a daemon that was killed starts again", async () => {
    const { pid } = await user.json("daemon", "status");
    await cutOne();
    process.kill(pid, "SIGKILL");
    expect(await stopped()).toEqual([expect.toBeOneOf(serversOf(NAME, 3))]);
    await expectPutBack("cancelled");
  });
});
