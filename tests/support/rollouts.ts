// A failed rollout, an upgrade and a rotation of all keys, on a cluster of the packaged Kubernetes.
import { beforeAll, expect, test } from "vitest";
import { eventually, expectVersion, filesOn, serversOf } from "./cluster.ts";
import { BUNDLE, LATEST } from "./hosts.ts";
import { docker } from "./run.ts";
import { expectReadable, keysInEtcd, plantSecret } from "./secrets.ts";
import { typeOfStep } from "./steps.ts";
import { underWrites } from "./traffic.ts";
import { etcdVersionsOn } from "./upgrades.ts";
import { userForSuite } from "./user.ts";

const NAME = "test-rollouts";

/** Several servers take writes throughout. A single one cannot, and so is told to go ahead. */
export function testRollouts(servers) {
  const SERVERS = serversOf(NAME, servers);
  const user = userForSuite();
  const driver = { image: "quorate-lab/node:v1.34.3" };
  const addons = { networkPolicy: servers > 1 };
  const file = (more) => user.write("cluster.yaml", { name: NAME, driver, servers, addons, ...more });
  const during = (work) => (servers > 1 ? underWrites(user, NAME, work) : work());
  const agreed = servers > 1 ? [] : ["--yes"];
  const faultTolerance = (servers - 1) / 2;
  const runUnderWrites = (...args) => during(() => user.quorate(...args));
  const expectWhole = async () =>
    expect(await user.json("status", NAME)).toMatchObject({
      phase: "Ready",
      faultTolerance,
      kubernetesVersion: LATEST,
      notes: [],
    });

  beforeAll(() => user.quorate("create", "-f", file()));

  test("stop a flag that does not exist at the first server, undo it there, and name it", async () => {
    const [files, spec] = [await Promise.all(SERVERS.map(filesOn)), await user.json("spec", NAME)];
    const apiServer = { extraArgs: [{ name: "no-such-flag", value: "1" }] };
    const wrong = file({ kubeadm: { clusterConfiguration: { apiServer } } });
    const { status, stdout } = await during(() => user.try(["apply", "-f", wrong, "--json", ...agreed]));
    const { error, operation } = JSON.parse(stdout);
    expect(status).toBe(1);
    expect(error.message).toMatch(/unknown flag: --no-such-flag.* undone on test-rollouts-server-\d,/s);

    const { events } = await user.json("events", NAME);
    const changed = events.filter(
      (event) =>
        event.operation === operation.id && event.type === "step.started" && typeOfStep(event.step) === "node.update",
    );
    expect(changed).toHaveLength(1);
    expect(await Promise.all(SERVERS.map(filesOn))).toEqual(files);
    expect(await user.json("spec", NAME)).toEqual(spec);
    expect(await user.json("status", NAME)).toMatchObject({ phase: "Ready", faultTolerance, notes: [] });
  });

  test("are upgraded through each minor by one command, and etcd through a late 3.5 to 3.6", async () => {
    const upgrade = ["upgrade", NAME, "--kubernetes-version", LATEST, "--bundle", BUNDLE];
    const { findings } = await user.json(...upgrade, "--dry-run");
    expect(findings.join("\n")).toMatch(/v1\.35\.\d+ comes from .* etcd goes to 3\.6\.\d+, through 3\.5\./);
    expect(await etcdVersionsOn(SERVERS)).toEqual(Array(servers).fill(expect.stringMatching(/^3\.5\./)));

    await runUnderWrites(...upgrade, ...agreed);
    await expectVersion(user, LATEST, servers);
    expect(await etcdVersionsOn(SERVERS)).toEqual(Array(servers).fill(expect.stringMatching(/^3\.[6-9]\./)));
    await expectWhole();
    const { events } = await user.json("events", NAME);
    const installs = events.filter(
      ({ type, step }) => type === "step.succeeded" && typeOfStep(step) === "addon.install",
    );
    expect(installs, "each add-on, at the create and after the upgrade").toHaveLength(addons.networkPolicy ? 4 : 2);
    // One before each minor of Kubernetes, and one before etcd leaves its step.
    const { snapshots } = await user.json("snapshot", "list", NAME);
    expect(snapshots.map(({ reason }) => reason)).toEqual(Array(Number(LATEST.split(".")[1]) - 33).fill("upgrade"));
  });

  test("get new keys, after which nothing from a server's disk is of any use", async () => {
    const secret = await plantSecret(user, "password");
    const [key] = await keysInEtcd(SERVERS[0]);
    const metadata = { name: "token", annotations: { "kubernetes.io/service-account.name": "default" } };
    const type = "kubernetes.io/service-account-token";
    await user.kubectl("apply", "-f", user.write("token.yaml", { apiVersion: "v1", kind: "Secret", metadata, type }));
    const storedToken = () => eventually(async () => atob((await user.get("secret", "token")).data.token));
    const whoIs = async (token) => {
      await user.kubectl("config", "set-credentials", "bearer", "--token", token);
      const { stdout, stderr } = await user.tryKubectl("--user", "bearer", "auth", "whoami");
      return stdout + stderr;
    };
    const token = await storedToken();
    expect(await whoIs(token)).toContain("system:serviceaccount:default:default");
    const old = ["--kubeconfig", user.write("old", await user.quorate("kubeconfig", NAME))];
    // A client needs a new kubeconfig between the two stages.
    await runUnderWrites("certs", "rotate-ca", NAME, "--until", "trust", "--yes");
    await user.kubectl(...old, "get", "nodes");
    await runUnderWrites("certs", "rotate-ca", NAME, "--yes");

    expect((await user.tryKubectl(...old, "get", "nodes")).stderr).toContain("unknown authority");
    const unverified = await user.tryKubectl(...old, "--insecure-skip-tls-verify", "get", "nodes");
    expect(unverified.stderr).toContain("You must be logged in");
    expect(await whoIs(token)).toContain("You must be logged in");
    expect(await whoIs(await storedToken())).toContain("system:serviceaccount:default:default");
    expect(await keysInEtcd(SERVERS[0])).toEqual([expect.not.stringMatching(`${key}|in clear`)]);
    expect(await docker("exec", SERVERS[0], "cat", "/etc/quorate/security/encryption.json")).not.toContain(key);
    await expectReadable(user, secret);
    expect(await user.kubectl("logs", "-n", "kube-system", "daemonset/kube-proxy")).toContain("Version info");
    await expectWhole();
  });
}
