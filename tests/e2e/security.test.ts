import { readFileSync, writeFileSync } from "node:fs";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { cisResultOf } from "../support/cis.ts";
import { destroy, eventually, killDaemonAt, NO_ADDONS } from "../support/cluster.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { startProvider } from "../support/oidc.ts";
import { docker } from "../support/run.ts";
import { expectHidden, expectReadable, keysInEtcd, plantSecret } from "../support/secrets.ts";
import { typeOfStep } from "../support/steps.ts";
import { userForSuite } from "../support/user.ts";

const NAME = "test-security";
const SERVER = `${NAME}-server-1`;
const SAN = "k8s.example.test";
const LACKING = "1.1.12 1.2.5 1.2.15 1.2.16 1.2.17 1.2.18 1.2.19 1.2.30 1.3.2 1.4.1 4.1.1 4.1.9".split(" ");

describeWith([...CLUSTERS, "the lab"], "one server that was made without the safe defaults", () => {
  const user = userForSuite();
  let secret: Awaited<ReturnType<typeof plantSecret>>;

  beforeAll(async () => {
    const security = { encryptSecrets: false, audit: false, verifyKubelets: false, harden: false };
    await user.quorate("create", "-f", user.write("cluster.yaml", { name: NAME, security, ...NO_ADDONS }));
    secret = await plantSecret(user, "password");
    // This leaves the record as the release wrote it. slow/release.test.ts has the release itself make the cluster.
    await user.quorate("daemon", "stop");
    const path = `${user.home}/clusters/${NAME}.json`;
    const record = JSON.parse(readFileSync(path, "utf8"));
    writeFileSync(
      path,
      JSON.stringify({ ...record, spec: { ...record.spec, security: undefined, certificates: undefined } }),
    );
  });

  test("says what it lacks, and restarts nothing unasked", async () => {
    expect((await user.json("status", NAME)).notes).toEqual([
      expect.stringMatching(
        /lacks encrypted Secrets, an audit log, verified kubelets, .*`quorate secure test-security`/,
      ),
    ]);
    expect(await keysInEtcd(SERVER)).toEqual(["in clear"]);
    expect(await cisResultOf(user, SERVER, "server")).toEqual({ checks: 65, failed: LACKING });
    expect((await user.json("apply", NAME)).operation.steps).toBe(0);
    expect(await user.try(["secure", NAME])).toMatchObject({ status: 2, stderr: expect.stringContaining("--yes") });
  });

  test("gets them by one command", async () => {
    await user.quorate("secure", NAME, "--yes");
    expect(await user.json("status", NAME)).toMatchObject({ phase: "Ready", notes: [] });
    expect(await cisResultOf(user, SERVER, "server")).toEqual({ checks: 65, failed: [] });
    await expectReadable(user, secret);
    // etcd's write-ahead log keeps what was written before.
    await expectHidden(user, NAME, SERVER, secret, "/var/lib/etcd/member/snap");
    expect((await user.json("secure", NAME)).operation.steps).toBe(0);
  });

  test("has its Secrets' key replaced, though the daemon is killed as they are rewritten", async () => {
    const [before] = await keysInEtcd(SERVER);
    const { operation } = await user.json("secrets", "rotate-key", NAME, "--yes", "--detach");
    await killDaemonAt(user, NAME, operation, ({ step }) => typeOfStep(step) === "secrets.rewrite");
    expect(await keysInEtcd(SERVER)).toEqual([expect.stringMatching(/^2-/)]);
    expect(await docker("exec", SERVER, "cat", "/etc/quorate/security/encryption.json")).not.toContain(before);
    await expectReadable(user, secret);
  });

  test("takes a new SAN, its own audit policy, and the users of an OpenID Connect provider with only their own rights", async () => {
    const gateway = await docker(
      "inspect",
      "--format",
      "{{range .NetworkSettings.Networks}}{{.Gateway}}{{end}}",
      SERVER,
    );
    const { issuer, ca, tokenFor } = await startProvider(gateway, ["ops", "system:masters"]);
    user.write("provider.crt", ca);
    const policy = {
      apiVersion: "audit.k8s.io/v1",
      kind: "Policy",
      rules: [{ level: "Metadata", userGroups: ["oidc:ops"] }],
    };
    user.write("policy.yaml", policy);
    const oidc = { issuer, clientId: "kubernetes", caFile: "provider.crt" };
    const security = { oidc, audit: { policyFile: "policy.yaml" } };
    const file = user.write("cluster.yaml", { name: NAME, security, api: { sans: [SAN] } });
    await user.quorate("apply", "-f", file, "--yes");
    await user.kubectl("--tls-server-name", SAN, "get", "nodes");
    expect((await user.json("apply", "-f", file)).operation.steps).toBe(0);

    const as = async (client, ...args) => {
      await user.kubectl("config", "set-credentials", client, "--token", await tokenFor(client, "ann"));
      return user.tryKubectl("--user", client, ...args);
    };
    await user.kubectl("create", "rolebinding", "ops", "--clusterrole=view", "--group=oidc:ops");
    await eventually(async () => expect((await as("kubernetes", "get", "configmaps")).stdout).toContain("password"));
    expect((await as("kubernetes", "get", "secrets")).stderr).toContain('User "oidc:ann" cannot list');
    expect((await as("another", "get", "configmaps")).stderr).toContain("You must be logged in");
    const { lines } = await user.json("logs", NAME, SERVER, "audit", "--lines", "3");
    expect(lines.map((line) => JSON.parse(line).user.username)).toEqual(Array(3).fill("oidc:ann"));
  });

  test("verifies a node that joins by hand, which keeps `logs` and `exec` until it signs its own certificate", async () => {
    const node = "by-hand";
    const [{ Config, NetworkSettings }] = JSON.parse(await docker("inspect", SERVER));
    const network = `--network=${Object.keys(NetworkSettings.Networks)[0]}`;
    const options = "-dt --privileged --cgroupns=private --tmpfs=/run --tmpfs=/tmp --volume=/var".split(" ");
    await docker("run", ...options, network, `--name=${node}`, `--hostname=${node}`, Config.Image);
    onTestFinished(() => destroy(node));
    const join = await docker("exec", SERVER, "kubeadm", "token", "create", "--print-join-command");
    await eventually(() => docker("exec", node, "ctr", "version"));
    await docker("exec", node, "bash", "-c", `${join} --skip-phases preflight`);

    const overrides = JSON.stringify({
      spec: { nodeName: node, hostNetwork: true, tolerations: [{ operator: "Exists" }] },
    });
    await user.kubectl(
      "run",
      "pod",
      "--image=busybox:stable",
      "--overrides",
      overrides,
      "--",
      "sh",
      "-c",
      "echo runs; sleep 600",
    );
    await eventually(async () => expect(await user.kubectl("logs", "pod")).toBe("runs"));
    expect(await user.kubectl("exec", "pod", "--", "hostname")).toBe(node);

    await docker(
      "exec",
      node,
      "bash",
      "-c",
      "sed -i /serverTLSBootstrap/d /var/lib/kubelet/config.yaml; systemctl restart kubelet",
    );
    await eventually(async () =>
      expect((await user.tryKubectl("logs", "pod")).stderr).toContain("failed to verify certificate"),
    );
  });
});
