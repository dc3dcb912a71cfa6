import { beforeAll, expect, test } from "vitest";
import {
  awaitEvent,
  ETCD_CURL,
  etcdMembers,
  etcdVoters,
  eventually,
  NO_ADDONS,
  serversOf,
} from "../support/cluster.ts";
import { loadedOn, loadFile } from "../support/images.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { docker, isAlive } from "../support/run.ts";
import { typeOfStep } from "../support/steps.ts";
import { userForSuite } from "../support/user.ts";

const NAME = "test-growth";
const SERVERS = serversOf(NAME, 3);
const IMAGE = "test-early:dev";
const TAINT = { key: "dedicated", value: "db", effect: "PreferNoSchedule" };

describeWith(CLUSTERS, "one server that grows", () => {
  const user = userForSuite();
  /** The server whose join is held up. */
  let late = "";
  let loaded = "";
  const node = (name) => user.get("node", name);
  const becomesLearner = (server) =>
    awaitEvent(user, NAME, ({ step, message }) => step?.node === server && message === "is a learner");

  beforeAll(async () => {
    user.write("data.yaml", {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { name: "from-manifest" },
      data: { a: "1" },
    });
    user.write("motd", "hello\n");
    const spec = {
      name: NAME,
      servers: [{ labels: { zone: "a" }, taints: ["dedicated=db:PreferNoSchedule"] }],
      ...NO_ADDONS,
      manifests: ["data.yaml"],
      files: [{ source: "motd", path: "/etc/motd of $(quorate)", mode: "0640" }],
      kubeadm: { clusterConfiguration: { apiServer: { extraArgs: [{ name: "audit-log-maxage", value: 7 }] } } },
    };
    await user.quorate("apply", "-f", user.write("cluster.yaml", spec));
    await user.kubectl("create", "configmap", "precious", "--from-literal=data=kept");
    loaded = await loadFile(user, NAME, IMAGE, "early");
  });

  test("has etcd and an endpoint from the start, and takes workloads", async () => {
    expect(await user.json("status", NAME)).toMatchObject({
      phase: "Ready",
      faultTolerance: 0,
      nodes: [{ etcd: "leader" }],
    });
    expect((await node(SERVERS[0])).spec.taints).toEqual([TAINT]);
    expect((await user.get("configmap", "kubeadm-config", "-n", "kube-system")).data.ClusterConfiguration).toMatch(
      /^controlPlaneEndpoint: \S+:6443$/m,
    );
    expect((await user.get("configmap", "from-manifest")).data).toEqual({ a: "1" });
  });

  test("shows the steps of growth without taking them", async () => {
    const spec = await user.json("spec", NAME);
    const file = user.write("three.json", JSON.stringify({ ...spec, servers: [...spec.servers, {}, {}] }));
    const { steps } = await user.json("apply", "-f", file, "--dry-run");
    expect(steps.filter(({ holds }) => holds === "membership").map(({ node }) => node)).toEqual(SERVERS.slice(1));
    expect(await docker("ps", "-aq", "--filter", `name=${SERVERS[1]}`)).toBe("");
    expect(await user.json("spec", NAME)).toEqual(spec);
  });

  test("goes on after Ctrl-C, refuses a second operation, and can be cancelled at two servers", async () => {
    const scaling = user.start(["scale", NAME, "--servers", "3"]);
    await awaitEvent(user, NAME, ({ step }) => step?.node === SERVERS[1]);
    scaling.child.kill("SIGINT");
    expect(await scaling.ended).toMatchObject({
      status: 130,
      stderr: expect.stringMatching(`quorate wait ${NAME}\\s.*quorate cancel ${NAME}`),
    });
    expect(await user.try(["scale", NAME, "--agents", "1"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("[busy]"),
    });

    // A third server with no kubelet holds the growth at two voters, however slow this test is.
    const ended = (id) => awaitEvent(user, NAME, ({ type, step }) => type === "step.succeeded" && step?.id === id);
    const { step: first } = await awaitEvent(user, NAME, ({ step }) => typeOfStep(step) === "etcd.join");
    late = SERVERS.slice(1).find((server) => server !== first.node);
    await ended(`${late}: kubelet.start`);
    await docker("exec", late, "systemctl", "stop", "kubelet");
    await ended(first.id);
    expect((await user.json("cancel", NAME)).operation.state).toBe("cancelled");
    expect(await user.json("status", NAME)).toMatchObject({ phase: "Degraded", faultTolerance: 0 });
    expect((await user.try(["wait", NAME])).status).toBe(1);
  });

  test("finishes the same operation with three voters after kill -9 of the daemon during a join", async () => {
    const { operation } = await user.json("apply", NAME, "--detach");
    await becomesLearner(late);
    const { pid, nats } = await user.json("daemon", "status");
    process.kill(pid, "SIGKILL");
    await eventually(async () => expect(await isAlive(nats.pid)).toBe(false), 10_000);
    expect((await etcdMembers(SERVERS[0])).filter(({ isLearner }) => isLearner)).toHaveLength(1);
    await docker("exec", late, "systemctl", "start", "kubelet");

    expect((await user.json("wait", NAME)).operation).toMatchObject({ id: operation.id, state: "succeeded" });
    expect(await etcdVoters(SERVERS[0])).toEqual(SERVERS);
    expect(await user.json("status", NAME)).toMatchObject({ phase: "Ready", faultTolerance: 1 });
    const { events } = await user.json("events", NAME);
    expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
    expect(events.filter(({ type }) => type === "operation.resumed")).toMatchObject([{ operation: operation.id }]);
  });

  test("has kept its data, and given the new servers its files and settings, and not its labels or taints", async () => {
    expect((await user.get("configmap", "precious")).data).toEqual({ data: "kept" });
    const given = async (server) => node(server).then(({ metadata, spec }) => [metadata.labels.zone, spec.taints]);
    expect(await Promise.all(SERVERS.map(given))).toEqual([["a", [TAINT]], ...Array(2).fill([undefined, undefined])]);
    expect(await docker("exec", SERVERS[2], "stat", "-c", "%a %s", "/etc/motd of $(quorate)")).toBe("640 6");
    expect(await docker("exec", SERVERS[2], "cat", "/etc/kubernetes/manifests/kube-apiserver.yaml")).toContain(
      "--audit-log-maxage=7",
    );
    const { items } = await user.get("pods", "-n", "kube-system", "-l", "k8s-app=kube-dns");
    expect(new Set(items.map(({ spec }) => spec.nodeName)).size).toBeGreaterThan(1);
  });

  test("has given the new servers the image that was loaded before they joined", async () => {
    for (const server of SERVERS) expect(await loadedOn(server, IMAGE), server).toBe(loaded);
  });

  test("closes its servers to workloads once it has an agent, and changes only its own labels", async () => {
    await user.kubectl("label", "node", SERVERS[0], "by-hand=yes");
    const spec = await user.json("spec", NAME);
    const [first, ...others] = spec.servers;
    await user.quorate(
      "apply",
      "-f",
      user.write("agent.yaml", {
        ...spec,
        servers: [{ ...first, labels: { rack: "7" } }, ...others.map(({ name }) => ({ name }))],
        agents: [{ name: "worker" }],
        protect: true,
      }),
      "--yes",
    );

    const { labels } = (await node(SERVERS[0])).metadata;
    expect([labels.zone, labels.rack, labels["by-hand"]]).toEqual([undefined, "7", "yes"]);
    expect((await node(SERVERS[1])).spec.taints).toMatchObject([{ effect: "NoSchedule" }]);
    await user.kubectl("wait", "--for=condition=Ready", "--timeout=0", "node/worker");
  });

  test("shrinks, on a terminal, past a stopped server and with the leader leaving", async () => {
    const leader = async () => (await user.json("status", NAME)).nodes.find(({ etcd }) => etcd === "leader").name;
    const [first, second, third] = SERVERS;
    const { ID: targetID } = (await etcdMembers(first)).find(({ name }) => name === second);
    await docker(
      "exec",
      await leader(),
      ...ETCD_CURL,
      "-d",
      JSON.stringify({ targetID }),
      "https://127.0.0.1:2379/v3/maintenance/transfer-leadership",
    );
    await docker("stop", "--time", "0", third);

    const shown = await user.onTerminal(["scale", NAME, "--servers", "1", "--agents", "0"], [["Go ahead", "y"]]);
    expect(shown).toMatch(
      new RegExp(`Lost or interrupted:[^]*leave etcd[^]*✔ ${second}\\s+\\d+/\\d+[^]*${NAME} is Ready`),
    );
    const { events } = await user.json("events", NAME);
    expect(
      events
        .filter(({ step, type }) => typeOfStep(step) === "etcd.leave" && type !== "step.started")
        .map(({ step, message }) => [step.node, message]),
    ).toEqual([
      [third, "succeeded"],
      [second, `${first} leads now`],
      [second, "succeeded"],
    ]);
    expect(await etcdVoters(first)).toEqual([first]);
    expect(await user.kubectl("get", "nodes", "-o", "name")).toBe(`node/${first}`);
    expect((await user.get("configmap", "precious")).data).toEqual({ data: "kept" });
    expect(await docker("volume", "ls", "-q", "--filter", `label=quorate.cluster=${NAME}`)).toMatch(/^\w+$/);
  });

  test("cannot be deleted while it is protected", async () => {
    expect(await user.try(["delete", NAME, "--yes"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("[protected]"),
    });
    await user.quorate("apply", "-f", user.write("open.yaml", { ...(await user.json("spec", NAME)), protect: false }));
    await user.quorate("delete", NAME, "--yes");
  });
});
