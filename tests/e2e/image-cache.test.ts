// Nodes that only boot, from the driver itself. Every other test on Docker runs Kubernetes on the cache.
import { randomUUID } from "node:crypto";
import { afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import unpackScript from "../../packages/core/src/kubeadm/unpack-images.sh";
import { removeUnusedCaches } from "../../packages/driver-docker/src/doctor.ts";
import { settingsFromEnvironment } from "../../packages/driver-docker/src/environment.ts";
import driver from "../../packages/driver-docker/src/index.ts";
import { bash, CTR, run as runOn } from "../../packages/sdk/src/internal.ts";
import { eventually } from "../support/cluster.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { attempt, docker, lines, run } from "../support/run.ts";
import { userForTest } from "../support/user.ts";

/** An image of its own has a cache of its own. */
const IMAGE = "quorate-test/cached:1";
const call = { signal: new AbortController().signal, progress() {} };
const cachesOfImage = async () => lines(await docker("volume", "ls", "-q", "-f", `label=quorate.image-cache=${IMAGE}`));

describeWith(CLUSTERS, "the image cache", () => {
  let usual: object;
  const fleets = [];

  function nodeOf(name, settings = {}) {
    const fleet = driver.open({
      cluster: { id: randomUUID(), name },
      settings: { ...usual, image: IMAGE, ...settings },
      machines: [{ name: "node", slot: 1, settings: {}, needs: { memoryBytes: 0, inotifyInstances: 0 } }],
      reservedRanges: [],
      patience: 1,
      folder: "/nonexistent",
    });
    fleets.push(fleet);
    const shell = async (script, ...args) =>
      String(await runOn(fleet, "node", { argv: bash(CTR + script, ...args) }, call)).trim();
    return {
      fleet,
      shell,
      container: `${name}-node`,
      boot: () => fleet.ensure("node", call),
      unpacked: () => shell("ctr images check --quiet"),
      origin: () => shell("readlink /var/lib/containerd/origin"),
      echo: () => shell("ctr run --rm docker.io/library/busybox:stable once busybox echo ran"),
    };
  }

  beforeAll(async () => {
    usual = driver.complete(await settingsFromEnvironment(process.env), undefined);
    await run("docker", ["build", "--tag", IMAGE, "-"], { input: `FROM ${usual.image}\nLABEL test=image-cache` });
    return async () => {
      for (const cache of await cachesOfImage()) await docker("volume", "rm", cache);
      await docker("rmi", IMAGE);
    };
  });
  afterEach(() => Promise.all(fleets.splice(0).map((fleet) => fleet.release("all", call))));

  test("is filled once by two clusters at a time, after one that was killed at it, and stays read-only", async () => {
    const killed = nodeOf("test-killed");
    const failed = expect(killed.boot()).rejects.toThrow();
    await eventually(() => docker("exec", killed.container, "test", "-e", "/quorate-image-cache/work/mount-point"));
    await docker("kill", killed.container);
    await failed;

    const nodes = [nodeOf("test-one"), nodeOf("test-two"), killed];
    await Promise.all(nodes.map(({ boot }) => boot()));
    const generation = await killed.origin();
    expect(lines(await killed.shell("ls -d /quorate-image-cache/*-*"))).toEqual([generation]);
    for (const node of nodes) {
      expect(await node.origin()).toBe(generation);
      expect(await node.unpacked()).toMatch(/kube-apiserver/);
      expect(await node.echo()).toBe("ran");
      expect(Number.parseInt(await node.shell("du -sm --exclude=fs /var"), 10)).toBeLessThan(50);
      await expect(node.shell("touch /var/lib/containerd/origin/x")).rejects.toThrow("Read-only");
    }

    await killed.shell("ctr images list -q | xargs ctr -n k8s.io images remove --sync");
    expect(await nodes[0].echo()).toBe("ran");
  });

  test("gives a later cluster what the driver has piped to one, until its tag moves, and not a node's own", async () => {
    const [first, later] = [nodeOf("test-first"), nodeOf("test-later")];
    const piped = "docker.io/quorate-test/piped:1";
    const make = async (file) => {
      const id = await run("bash", ["-c", `tar -c ${file} | docker import - ${piped}`]);
      onTestFinished(() => docker("rmi", id));
    };
    await make("README.md");
    await first.boot();
    await first.fleet.pipeImage("node", piped, bash(`${CTR}ctr images import -`), call);
    await first.shell("ctr images tag docker.io/library/busybox:stable docker.io/library/own:1");
    await later.boot();
    expect(await later.unpacked()).toContain(piped);
    expect(await later.unpacked()).not.toContain("own:1");
    expect([await first.echo(), await later.echo()]).toEqual(["ran", "ran"]);

    await later.fleet.pipeImage("node", piped, ["false"], call);
    await make("LICENSE");
    await expect(later.fleet.pipeImage("node", piped, ["false"], call)).rejects.toThrow("exit status 1");
  });

  test("is shown by doctor, is not pruned under a cluster that has only its volume left, and can be lost", async () => {
    const [user, node] = [userForTest(), nodeOf("test-user")];
    const shown = async () => (await user.json("doctor")).checks.find(({ name }) => name === "image cache").message;
    await node.boot();
    const [[cache], before] = [await cachesOfImage(), await node.origin()];
    await docker("rm", "--force", node.container);
    expect(await shown()).toContain(`${cache} of ${IMAGE}, used by test-user`);
    const prune = async () => (await removeUnusedCaches(usual)).map(({ volume }) => volume);
    expect(await prune()).not.toContain(cache);

    await docker("volume", "rm", cache);
    await node.boot();
    expect(await node.origin()).not.toBe(before);
    expect(await node.echo()).toBe("ran");

    await node.fleet.release("all", call);
    expect(await shown()).toContain(`${cache} of ${IMAGE}, unused`);
    expect(await prune()).toContain(cache);
  });

  test("leaves a node with another snapshotter, or with a mount in /var, to unpack for itself", async () => {
    const native = '[plugins."io.containerd.grpc.v1.cri".containerd]\nsnapshotter = "native"';
    const mounts = [{ volume: "test-cache-mount", path: "/var/mine" }];
    const nodes = [nodeOf("test-native", { containerdConfigPatches: [native] }), nodeOf("test-mounts", { mounts })];
    onTestFinished(() => attempt("docker", ["volume", "rm", "test-cache-mount"]));
    for (const node of nodes) {
      await node.boot();
      expect(await node.unpacked()).toBe("");
      await node.shell(unpackScript, "absent", "kube-scheduler");
      expect(await node.unpacked()).toMatch(/kube-scheduler/);
      expect(await node.unpacked()).not.toMatch(/kube-controller-manager/);
    }
  });
});
