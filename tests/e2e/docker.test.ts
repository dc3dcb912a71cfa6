import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { freePort } from "../../packages/sdk/src/ports.ts";
import { engineContents, eventually } from "../support/cluster.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { attempt, docker, run, start } from "../support/run.ts";
import { userForTest } from "../support/user.ts";

/** One message with its fix, exit status 2, no stack trace, and no trace of the cluster. */
async function expectRefusal(user, args, env, message) {
  const before = await engineContents();
  const { status, stderr } = await user.try(args, { env });
  expect(stderr).toMatch(message);
  expect(stderr.match(/^Error: /gm)).toHaveLength(1);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(status).toBe(2);
  expect(await engineContents()).toEqual(before);
  expect((await user.json("list")).clusters).toEqual([]);
}

/** The images that this engine's clusters use, pulled. */
async function defaultImages(user) {
  await user.quorate("create", "test-images", "--detach");
  await eventually(
    async () => expect(await docker("ps", "-q", "--filter", "name=test-images-balancer")).not.toBe(""),
    300_000,
  );
  const { driver } = await user.json("spec", "test-images");
  await user.quorate("delete", "test-images", "--yes");
  return driver;
}

describeWith(CLUSTERS, "the Docker driver", () => {
  test("says that no engine answers", async () => {
    const user = userForTest();
    await expectRefusal(
      user,
      ["create", "test-none"],
      { DOCKER_HOST: `unix://${user.folder}/absent.sock` },
      /No Docker engine answers at .*absent.sock.*\n.*Start Docker/,
    );
  });

  test("follows the current Docker context", async () => {
    const user = userForTest();
    const env = { DOCKER_HOST: "", DOCKER_CONTEXT: "", DOCKER_CONFIG: `${user.folder}/docker` };
    const options = { env: { ...process.env, ...env } };
    await run(
      "docker",
      ["context", "create", "other", "--docker", `host=unix://${user.folder}/of-context.sock`],
      options,
    );
    await run("docker", ["context", "use", "other"], options);
    await expectRefusal(user, ["create", "test-context"], env, /No Docker engine answers at .*of-context.sock/);
  });

  test("says that an image is missing", async () => {
    const image = `127.0.0.1:${await freePort()}/absent/node:latest`;
    await expectRefusal(
      userForTest(),
      ["create", "test-image"],
      { QUORATE_NODE_IMAGE: image },
      /lacks the image .*absent\/node.*\n.*docker pull/,
    );
  });

  test("says that the API's port is taken", async () => {
    const server = createServer().listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const { port } = server.address();
    await expectRefusal(
      userForTest(),
      ["create", "test-port", "--api-port", String(port)],
      {},
      new RegExp(`port ${port} is in use.*\\n.*api.port`),
    );
  });

  test("says before creating that the inotify limit is too low, and which setting to raise", async () => {
    const user = userForTest();
    const { image } = await defaultImages(user);
    // The kernel's limit is not the test's to lower, so another cluster's node claims all of it.
    const limit = await docker("run", "--rm", "--entrypoint", "cat", image, "/proc/sys/fs/inotify/max_user_instances");
    const labels = ["--label", "quorate.machine=greedy", "--label", `quorate.inotify-instances=${limit}`];
    const greedy = await docker("run", "-d", ...labels, "--entrypoint", "sleep", image, "600");
    onTestFinished(() => docker("rm", "-fv", greedy));
    await expectRefusal(
      user,
      ["create", "test-inotify"],
      {},
      new RegExp(`allows ${limit}.*\\n.*sysctl fs.inotify.max_user_instances=\\d+`),
    );
  });
});

describeWith([...CLUSTERS, "docker-registry"], "the Docker driver, with a registry", () => {
  test("pulls a missing image, with progress", async () => {
    const user = userForTest();
    const address = `127.0.0.1:${await freePort()}`;
    const config = {
      version: "0.1",
      log: { level: "error" },
      http: { addr: address },
      storage: { filesystem: { rootdirectory: `${user.folder}/registry` } },
    };
    const registry = start("docker-registry", ["serve", user.write("registry.yaml", config)]);
    onTestFinished(() => void registry.child.kill());
    await eventually(() => fetch(`http://${address}/v2/`), 20_000);

    // The image gets a layer that the engine will not have.
    const image = `${address}/balancer:new`;
    const builder = await docker("create", "--entrypoint", "haproxy", (await defaultImages(user)).balancerImage);
    await docker("cp", user.write("layer", crypto.randomUUID().repeat(100_000)), `${builder}:/layer`);
    await docker("commit", builder, image);
    await docker("rm", "-v", builder);
    await docker("push", image);
    await docker("rmi", image);
    onTestFinished(() => attempt("docker", ["rmi", "--force", image]));

    const creating = user.start(["create", "test-pull"], { env: { QUORATE_BALANCER_IMAGE: image } });
    await eventually(async () =>
      expect(await docker("ps", "--filter", "name=test-pull-balancer", "--format", "{{.Image}}")).toBe(image),
    );
    await user.quorate("delete", "test-pull", "--yes");
    expect((await creating.ended).stderr).toMatch(/pulling \S+balancer:new: \d+ of \d+ MB[\s\S]*pulled /);
  });
});
