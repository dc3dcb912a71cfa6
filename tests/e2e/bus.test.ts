import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { settingsFromEnvironment } from "../../packages/driver-docker/src/environment.ts";
import { awaitEvent, engineContents, etcdVoters, NO_ADDONS, serversOf } from "../support/cluster.ts";
import { awaitReady, built, serve } from "../support/drivers.ts";
import { inCheckout } from "../support/example.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { attempt, run } from "../support/run.ts";
import { userForSuite, userForTest } from "../support/user.ts";

const isLearner = ({ message }) => message === "is a learner";

describeWith(CLUSTERS, "the example scripts", () => {
  const user = userForSuite();
  const asScript = async () => ({ env: await user.json("daemon", "env") });

  test("create a cluster with the nats package alone", async () => {
    const kubeconfig = await run(
      process.execPath,
      [inCheckout("examples/bus/plain.mjs"), "test-script"],
      await asScript(),
    );
    user.write("kubeconfig", kubeconfig);
    await user.kubectl("wait", "--for=condition=Ready", "--timeout=0", "node/test-script-server-1");
  });

  test("follow an operation and run a command with the typed client", async () => {
    const outfile = join(user.folder, "typed.mjs");
    const sdk = {
      name: "sdk",
      setup: (it) =>
        it.onResolve({ filter: /^@quorate/ }, () => ({ path: inCheckout("dist/sdk/index.js"), external: true })),
    };
    await build({
      entryPoints: [inCheckout("examples/bus/typed.ts")],
      outfile,
      bundle: true,
      format: "esm",
      plugins: [sdk],
    });
    expect(await attempt(process.execPath, [outfile, "test-script"], await asScript())).toMatchObject({
      status: 0,
      stdout: "test-script-server-1\n",
      stderr: expect.stringMatching(/apply started\n.*apply succeeded/s),
    });
  });
});

describeWith(CLUSTERS, "a remote driver", () => {
  test("supplies three servers, though it is killed in the middle of a join", async () => {
    const before = await engineContents();
    const user = userForTest();
    const module = user.write(
      "far.mjs",
      `import docker from ${built("drivers/docker.js")}; export default { ...docker, name: "far" };`,
    );
    const { env } = await user.json("daemon", "user", "add", "far", "--role", "driver");
    const first = serve(user, module, env);
    await awaitReady(user, "far");

    const driver = { name: "far", ...(await settingsFromEnvironment(process.env)) };
    await user.quorate(
      "apply",
      "-f",
      user.write("far.yaml", { name: "test-far", servers: 3, driver, ...NO_ADDONS }),
      "--detach",
    );
    await awaitEvent(user, "test-far", isLearner);
    await first.kill();
    await awaitEvent(user, "test-far", ({ message }) => message.startsWith("waiting for the far driver"));
    serve(user, module, env);

    expect((await user.json("wait", "test-far")).cluster).toMatchObject({ phase: "Ready", driver: "far" });
    expect(await etcdVoters("test-far-server-1")).toEqual(serversOf("test-far", 3));
    await user.kubectl("wait", "--for=condition=Ready", "--timeout=0", "nodes", "--all");
    await user.quorate("delete", "test-far", "--yes");
    expect(await engineContents()).toEqual(before);
  });
});
