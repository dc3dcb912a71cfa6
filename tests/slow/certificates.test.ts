import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, expect, test } from "vitest";
import { awaitEvent, certificatesOf, eventually, killDaemonAt } from "../support/cluster.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { opensslCa, RSA } from "../support/openssl.ts";
import { docker } from "../support/run.ts";
import { typeOfStep } from "../support/steps.ts";
import { underWrites } from "../support/traffic.ts";
import { userForSuite, userForTest } from "../support/user.ts";

const SECRETS = "/var/run/secrets/kubernetes.io/serviceaccount";

describeWith(CLUSTERS, "short-lived certificates", () => {
  test.each([
    ["leaves", { certificateValidityPeriod: "150s" }],
    ["leaves and CAs", { certificateValidityPeriod: "150s", caCertificateValidityPeriod: "150s" }],
  ])("whose %s lapse while the cluster is stopped are named by start, and renewed", async (_which, periods) => {
    const [user, name] = [userForTest(), "test-lapse"];
    const [certificates, kubeadm] = [{ renewBefore: "never" }, { clusterConfiguration: periods }];
    const spec = { name, servers: 3, agents: 1, certificates, kubeadm };
    await user.quorate("create", "-f", user.write("cluster.yaml", spec));
    await user.kubectl("create", "configmap", "precious");
    await user.quorate("stop", name);
    await sleep(151_000);

    expect(await user.try(["start", name])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/certificates have expired.*quorate certs renew test-lapse/s),
    });
    expect((await user.json("status", name)).advice).toContain("certs renew");
    expect((await user.json("certs", "renew", name)).cluster.phase).toBe("Ready");
    await user.kubectl("get", "configmap", "precious");
    expect((await certificatesOf(user, name)).filter(({ expiresAt }) => Date.parse(expiresAt) < Date.now())).toEqual(
      [],
    );
  });

  test("are renewed by the daemon before they lapse", async () => {
    const [user, name] = [userForTest(), "test-policy"];
    const kubeadm = { clusterConfiguration: { certificateValidityPeriod: "3m" } };
    await user.quorate("create", "-f", user.write("c.yaml", { name, kubeadm, certificates: { renewBefore: "90s" } }));
    const [first] = (await user.json("status", name)).certificates;
    await awaitEvent(user, name, ({ type }) => type === "renewal.started");
    expect((await user.json("wait", name)).operation).toMatchObject({ kind: "renew", state: "succeeded" });
    expect(Date.now()).toBeLessThan(Date.parse(first.expiresAt));
    const [next] = await certificatesOf(user, name);
    expect(Date.parse(next.expiresAt) - Date.parse(first.expiresAt)).toBeGreaterThan(80_000);
  });
});

describeWith([...CLUSTERS, "the lab", "openssl"], "a cluster under the user's own intermediate", () => {
  const [user, name] = [userForSuite(), "test-rotate"];
  const file = (ca) => user.write("cluster.yaml", { name, servers: 3, agents: 1, certificates: { ca } });
  const issuers = async () => [...new Set((await certificatesOf(user, name)).map(({ issuer }) => issuer))];
  const root = opensslCa(user.folder, "root", { key: RSA });

  /** A pod that reads its CA once, as client-go does, and is ready for as long as the API takes its token. */
  async function deployClient() {
    const labels = { app: "client" };
    const ask = `curl -sSf -m 2 --cacert /tmp/ca.crt -H "Authorization: Bearer $(cat ${SECRETS}/token)" https://kubernetes.default.svc/api`;
    const container = {
      name: "client",
      image: "docker.io/library/busybox:stable",
      // The lab has no image with curl, so the node lends its own.
      command: ["sh", "-c", `cat ${SECRETS}/ca.crt >/tmp/ca.crt; sleep 10000`],
      env: [{ name: "LD_LIBRARY_PATH", value: "/node/lib/x86_64-linux-gnu" }],
      volumeMounts: [{ name: "usr", mountPath: "/node", readOnly: true }],
      readinessProbe: { exec: { command: ["sh", "-c", `/node/bin/${ask}`] }, periodSeconds: 2, timeoutSeconds: 5 },
    };
    const volumes = [{ name: "usr", hostPath: { path: "/usr" } }];
    const template = {
      metadata: { labels },
      spec: { terminationGracePeriodSeconds: 0, containers: [container], volumes },
    };
    const spec = { selector: { matchLabels: labels }, template };
    const deployment = { apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "client" }, spec };
    await user.kubectl("apply", "-f", user.write("client.yaml", deployment));
    await user.kubectl("rollout", "status", "deployment/client", "--timeout=90s");
    return () => user.kubectl("exec", "deployment/client", "--", ...container.readinessProbe.exec.command);
  }

  beforeAll(async () => {
    await user.quorate("create", "-f", file(opensslCa(user.folder, "first", { issuer: root })));
  });

  test("has its certificates renewed under writes, though the daemon is killed", async () => {
    const before = await certificatesOf(user, name);
    expect(await issuers()).toContain("first");
    await underWrites(user, name, async () => {
      const { operation } = await user.json("certs", "renew", name, "--detach");
      await killDaemonAt(
        user,
        name,
        operation,
        ({ type, step }) => type === "step.started" && typeOfStep(step) === "update.verify",
      );
    });
    const leaves = (await certificatesOf(user, name)).filter(({ authority }) => !authority);
    const latest = before.filter(({ authority }) => !authority).at(-1).expiresAt;
    expect(leaves.filter(({ expiresAt }) => expiresAt <= latest)).toEqual([]);
  });

  test("gets new CAs under writes, though the daemon is killed, and then refuses the old kubeconfig", async () => {
    const callApi = await deployClient();
    await user.quorate("snapshot", "save", name);
    const old = ["--kubeconfig", user.write("old", await user.quorate("kubeconfig", name))];
    const oldCas = await docker(
      "exec",
      `${name}-server-1`,
      "bash",
      "-c",
      "cd /etc/kubernetes/pki; cat ca.crt etcd/ca.crt front-proxy-ca.crt",
    );
    await user.quorate("apply", "-f", file(opensslCa(user.folder, "second", { issuer: root, key: RSA })));
    expect(await user.try(["certs", "rotate-ca", name])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("stops working"),
    });

    await underWrites(user, name, () => user.quorate("certs", "rotate-ca", name, "--until", "trust", "--yes"));
    await user.kubectl(...old, "get", "nodes");
    expect((await user.json("status", name)).notes).toEqual([expect.stringContaining("rotate-ca")]);
    await underWrites(user, name, async () => {
      const { operation } = await user.json("certs", "rotate-ca", name, "--yes", "--detach");
      await killDaemonAt(
        user,
        name,
        operation,
        ({ type, step }) => type === "step.succeeded" && typeOfStep(step) === "update.keep",
      );
    });

    expect((await user.tryKubectl(...old, "get", "nodes")).stderr).toContain("unknown authority");
    const unverified = await user.tryKubectl(...old, "--insecure-skip-tls-verify", "get", "nodes");
    expect(unverified.stderr).toContain("You must be logged in");
    expect(await user.json("status", name)).toMatchObject({ phase: "Ready", faultTolerance: 1, notes: [] });
    expect(await issuers()).not.toContain("first");
    expect(await callApi()).toContain("APIVersions");

    const lines = oldCas.split("\n").filter((line) => line.length === 64);
    const signatures = oldCas
      .split("-----END")
      .slice(0, 3)
      .map((pem) => lines.findLast((line) => pem.includes(line)));
    await eventually(async () => {
      const everywhere = await Promise.all([
        user.kubectl("get", "configmaps", "--all-namespaces", "-o", "json"),
        docker("exec", `${name}-server-2`, "bash", "-c", "cat $(find /etc/kubernetes/pki -name '*.crt')"),
      ]);
      expect(signatures.filter((line) => everywhere.join().includes(line))).toEqual([]);
    });
  });

  test("keeps the new CAs when a snapshot from before them is restored", async () => {
    const [{ id }] = (await user.json("snapshot", "list", name)).snapshots;
    await user.quorate("snapshot", "restore", name, id, "--yes");
    expect(await user.json("status", name)).toMatchObject({ phase: "Ready", faultTolerance: 1, notes: [] });
    expect(await issuers()).not.toContain("first");
    await user.kubectl("rollout", "status", "deployment/client", "--timeout=90s");
  });
});
