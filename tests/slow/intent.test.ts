import { renameSync, statSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { awaitEvent, destroy, etcdVoters, eventually, serversOf } from "../support/cluster.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { docker, lines } from "../support/run.ts";
import { userOnSmallDisk } from "../support/small-disk.ts";
import { typeOfStep } from "../support/steps.ts";
import { userForSuite } from "../support/user.ts";

const NAME = "test-intent";
const [SERVER, AGENT] = [`${NAME}-server-1`, `${NAME}-agent-1`];
const POLICY = "/etc/kubernetes/audit/policy.yaml";
const SECRET = "wJalrXUtnFEMI";

const configMap = (value) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "applied" }, data: { value } });
const policy = (level) => ({
  apiVersion: "audit.k8s.io/v1",
  kind: "Policy",
  rules: [{ level, resources: [{ resources: ["configmaps"] }] }],
});
const idsOf = (...containers) => docker("inspect", "--format", "{{.Id}}", ...containers);

describeWith(CLUSTERS, "an operation on a cluster with files and manifests", () => {
  const user = userForSuite();
  const apply = (spec, ...flags) =>
    user.try(["apply", "-f", user.write("change.yaml", { name: NAME, ...spec }), ...flags]);
  const value = () => user.kubectl("get", "configmap", "applied", "--output=jsonpath={.data.value}");
  const apiServer = () => docker("exec", SERVER, "sh", "-c", "grep -lx kube-apiserver /proc/[0-9]*/comm");
  const paths = {};

  beforeAll(async () => {
    paths.manifest = user.write("manifest.yaml", configMap("applied"));
    paths.motd = user.write("motd", "applied");
    paths.policy = user.write("policy.yaml", policy("None"));
    const apiServer = {
      extraArgs: [
        { name: "audit-policy-file", value: POLICY },
        { name: "audit-log-path", value: "-" },
      ],
      extraVolumes: [{ name: "audit", hostPath: "/etc/kubernetes/audit", mountPath: "/etc/kubernetes/audit" }],
      extraEnvs: [{ name: "AWS_SECRET_ACCESS_KEY", value: SECRET }],
    };
    const spec = {
      name: NAME,
      agents: [{ labels: { zone: "a" } }],
      protect: true,
      manifests: [paths.manifest],
      files: [
        { source: paths.motd, path: "/etc/motd.quorate" },
        { source: paths.policy, path: POLICY, on: "servers" },
      ],
      kubeadm: { clusterConfiguration: { apiServer } },
    };
    await user.quorate("create", "-f", user.write("cluster.yaml", spec));
  });

  test("shows a change that takes no step, keeps what the file omits, and asks before it removes", async () => {
    const { stdout } = await apply({ protect: false }, "--dry-run");
    expect(stdout).toMatch(/protect.*true.*false/);
    expect(stdout).not.toContain("Nothing to change");
    const before = await apiServer();
    expect(await apply({ protect: false, agents: 1 })).toMatchObject({ status: 0 });
    expect((await user.get("node", AGENT)).metadata.labels.zone).toBe("a");
    expect(await apply({ agents: [{ labels: {} }] })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("zone"),
    });
    expect(await apply({ agents: [{ labels: {} }] }, "--yes")).toMatchObject({ status: 0 });
    expect((await user.get("node", AGENT)).metadata.labels.zone).toBeUndefined();

    const shown = await user.quorate("spec", NAME);
    expect(shown).not.toContain(SECRET);
    await user.quorate("apply", "-f", user.write("shown.yaml", shown));
    expect(await apiServer()).toBe(before);
    expect(await docker("exec", SERVER, "cat", "/etc/kubernetes/manifests/kube-apiserver.yaml")).toContain(SECRET);
  });

  test("restarts what reads a changed file", async () => {
    const audited = async () => {
      await user.kubectl("get", "configmap", "applied");
      return docker(
        "exec",
        SERVER,
        "sh",
        "-c",
        "cat /var/log/pods/*kube-apiserver*/*/*.log | grep -c configmaps/applied || true",
      );
    };
    expect(Number(await audited())).toBe(0);
    user.write("policy.yaml", policy("Metadata"));
    expect(await user.try(["apply", NAME])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("restarts the control plane"),
    });
    await user.quorate("apply", NAME, "--yes");
    await eventually(async () => expect(Number(await audited())).toBeGreaterThan(0), 20_000);
  });

  test("repairs from what was applied, though the files have been edited or moved", async () => {
    await user.kubectl("patch", "configmap", "applied", "--patch", '{"data":{"value":"live"}}');
    user.write("manifest.yaml", configMap("edited"));
    user.write("motd", "edited");
    renameSync(paths.policy, `${paths.policy}.moved`);
    await destroy(AGENT);
    await user.quorate("repair", NAME, "--yes");
    expect(await docker("exec", AGENT, "cat", "/etc/motd.quorate")).toBe("applied");
    expect(await value()).toBe("live");
  });

  test("leaves nothing pending after a renewal that fails before it has changed a node", async () => {
    const obstacle = "/var/lib/quorate/earlier.tar";
    await docker("exec", SERVER, "mkdir", "-p", obstacle);
    expect(await user.try(["certs", "renew", NAME, "--yes"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(obstacle),
    });
    await docker("exec", SERVER, "rmdir", obstacle);
    expect(await user.json("status", NAME)).toMatchObject({ phase: "Ready", notes: [] });
    expect((await user.json("certs", "rotate-ca", NAME, "--dry-run")).steps.length).toBeGreaterThan(0);
    expect(await user.json("repair", NAME, "--dry-run")).toMatchObject({ steps: [] });
  });

  test("starts a stopped kubelet without asking to replace its node", async () => {
    const before = await idsOf(AGENT);
    await docker("exec", AGENT, "systemctl", "stop", "kubelet");
    await eventually(async () => expect((await user.json("status", NAME)).phase).toBe("Degraded"));
    expect(await user.json("repair", NAME, "--dry-run")).toMatchObject({ loss: null, removes: [] });
    await user.quorate("repair", NAME);
    expect(await user.json("status", NAME)).toMatchObject({ phase: "Ready" });
    expect(await idsOf(AGENT)).toBe(before);
  });

  test("keeps one copy of the data that restores have discarded, and recovers none of it", async () => {
    const { snapshot } = await user.json("snapshot", "save", NAME);
    for (const bad of ["first", "second"]) {
      await user.kubectl("create", "configmap", bad);
      const { status, stderr } = await user.try(["snapshot", "restore", NAME, snapshot.id, "--yes"]);
      expect([status, stderr]).toEqual([0, expect.stringContaining("/var/lib/etcd/kept-")]);
    }
    expect(
      lines(await docker("exec", SERVER, "ls", "/var/lib/etcd")).filter((name) => name.startsWith("kept-")),
    ).toHaveLength(1);

    await destroy(SERVER);
    await user.quorate("recover", NAME, "--yes");
    expect((await user.get("configmaps")).items.map(({ metadata }) => metadata.name)).toEqual([
      "applied",
      "kube-root-ca.crt",
    ]);
    expect(await value()).toBe("live");
    expect(await docker("exec", SERVER, "cat", POLICY)).toContain("Metadata");
  });
});

describeWith(CLUSTERS, "a removal that is cancelled", () => {
  const user = userForSuite();
  const servers = serversOf(NAME, 3);

  test("is not carried out by an automatic repair", async () => {
    await user.quorate(
      "create",
      "-f",
      user.write("cluster.yaml", { name: NAME, servers: 3, autoRepair: { after: "10s" } }),
    );
    const image = (await user.get("deployment", "coredns", "--namespace=kube-system")).spec.template.spec.containers[0]
      .image;
    for (const nodeName of servers.slice(1))
      await user.kubectl(
        "run",
        nodeName,
        "--labels=app=held",
        `--image=${image}`,
        `--overrides=${JSON.stringify({ spec: { nodeName } })}`,
      );
    await user.kubectl("wait", "pods", "--selector=app=held", "--for=condition=Ready", "--timeout=60s");
    await user.kubectl("create", "pdb", "held", "--selector=app=held", "--min-available=2");
    const before = await idsOf(...servers);

    await user.quorate("scale", NAME, "--servers", "1", "--yes", "--detach");
    await awaitEvent(user, NAME, ({ type, step }) => type === "step.started" && typeOfStep(step) === "node.drain");
    await eventually(async () => expect(await user.kubectl("get", "nodes")).toContain("SchedulingDisabled"));
    await user.quorate("cancel", NAME);
    expect(await user.json("status", NAME)).toMatchObject({ phase: "Ready", servers: 3, notes: [] });
    expect(await user.kubectl("get", "nodes")).not.toContain("SchedulingDisabled");

    await user.kubectl("delete", "pdb", "held");
    await docker("kill", SERVER);
    await awaitEvent(user, NAME, ({ type }) => type === "repair.started");
    await user.quorate("wait", NAME);
    expect(await idsOf(...servers)).toBe(before);
    expect(await etcdVoters(SERVER)).toEqual(servers);
  });
});

describeWith(CLUSTERS, "a disk that fills during an operation", () => {
  test("ends it, in status too, and lets the cluster be saved elsewhere and deleted", async () => {
    const { user, fill } = await userOnSmallDisk(32);
    await user.quorate("create", NAME);
    await user.quorate("scale", NAME, "--servers", "3", "--detach");
    await awaitEvent(
      user,
      NAME,
      ({ type, step }) => type === "step.started" && step.id === `${NAME}-server-2: machine.ensure`,
    );
    fill();
    expect(await user.try(["wait", NAME])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("the disk is full"),
    });
    const { operation, phase } = await user.json("status", NAME);
    expect([operation.state, phase]).toEqual(["failed", "Degraded"]);
    const { snapshot, output } = await user.json("snapshot", "save", NAME, "--output", user.folder, "--plain");
    expect([snapshot.path, statSync(output).size]).toEqual([undefined, snapshot.bytes]);
    await user.quorate("delete", NAME, "--yes");
    expect(await docker("ps", "--all", "--quiet", "--filter", `name=${NAME}`)).toBe("");
  });
});
