import { beforeAll, expect, test } from "vitest";
import { awaitEvent, bootOf, etcdVoters, eventually, runningIn, serversOf } from "../support/cluster.ts";
import { CLUSTERS, describeWith } from "../support/needs.ts";
import { docker, lines, run } from "../support/run.ts";
import { typeOfStep } from "../support/steps.ts";
import { userForSuite } from "../support/user.ts";

const NAME = "test-power";
const SERVERS = serversOf(NAME, 3);
const BALANCER = `${NAME}-balancer`;

const running = () => runningIn(NAME);

describeWith(CLUSTERS, "three servers", () => {
  const user = userForSuite();
  const leader = async () => (await user.json("status", NAME)).nodes.find(({ etcd }) => etcd === "leader").name;
  const awaitStep = (operation, type) =>
    awaitEvent(
      user,
      NAME,
      (event) => event.operation === operation.id && event.type === "step.succeeded" && typeOfStep(event.step) === type,
    );

  async function expectAsBefore() {
    expect(await user.json("status", NAME)).toMatchObject({ phase: "Ready", faultTolerance: 1 });
    expect(await user.kubectl("get", "configmaps", "--all-namespaces", "-o", "name")).not.toContain("drill");
    await user.kubectl("get", "configmap", "precious");
  }

  beforeAll(async () => {
    await user.quorate("create", NAME, "--servers", "3");
    await user.kubectl("create", "configmap", "precious");
  });

  test("get their server back when Ctrl-C ends a drill", async () => {
    const { child, ended } = user.start(["drill", NAME, "--yes", "--json"]);
    await eventually(async () => expect(await running()).toHaveLength(3));
    child.kill("SIGINT");
    const { status, stdout } = await ended;
    expect([status, JSON.parse(stdout).operation.state]).toEqual([130, "cancelled"]);
    await expectAsBefore();
  });

  test("restart one at a time, once each and the leader last, though the daemon is killed", async () => {
    const [last, { pid }] = await Promise.all([leader(), user.json("daemon", "status")]);
    const began = Date.now();
    const { operation } = await user.json("restart", NAME, "--detach");
    await awaitStep(operation, "machine.off");
    process.kill(pid, "SIGKILL");
    await user.quorate("wait", NAME);

    const events = (await user.json("events", NAME)).events.filter((event) => event.operation === operation.id);
    const ended = events.flatMap(({ type, step }) => (type === "step.succeeded" ? step : []));
    const [halted, ready] = ["control-plane.step-down", "node.wait-restarted"].map((wanted) =>
      ended.filter((step) => typeOfStep(step) === wanted),
    );
    expect(ended.filter((step) => halted.includes(step) || ready.includes(step))).toEqual(
      halted.flatMap((step, index) => [step, ready[index]]),
    );
    expect(halted.map(({ node }) => node).sort()).toEqual(SERVERS);
    expect(events.map(({ type }) => type)).toContain("operation.resumed");
    const boots = await Promise.all(SERVERS.map(bootOf));
    expect(Math.min(...boots)).toBeGreaterThan(began);
    expect(SERVERS[boots.indexOf(Math.max(...boots))]).toBe(last);
    expect(await etcdVoters(last)).toEqual(SERVERS);
    await expectAsBefore();
  });

  test("fail a drill when their balancer knows only one of them, and are left Ready", async () => {
    const only = await leader();
    const path = `${BALANCER}:/quorate-haproxy.cfg`;
    const config = await run("bash", ["-c", 'docker cp "$0" - | tar -xO', path]);
    const kept = lines(config).filter((line) => !/^\s*server /.test(line) || line.includes(only));
    await docker("cp", user.write("haproxy.cfg", `${kept.join("\n")}\n`), path);
    await docker("restart", "--time", "0", BALANCER);

    const { status, stdout, stderr } = await user.try(["drill", NAME, "--yes"]);
    expect(stderr).toContain(`is not highly available: with ${only} down, no write got through`);
    expect(stdout).toMatch(new RegExp(`${only} \\(leader\\) +until it was back +\\d+ +0\\n$`));
    expect(status).toBe(1);
    await expectAsBefore();
  });

  test("are neither restarted nor drilled while one is down", async () => {
    await docker("kill", SERVERS[2]);
    const restart = await user.try(["restart", NAME, "--yes"]);
    expect(restart).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`etcd would lose quorum, with ${SERVERS[2]} down`),
    });
    expect(await user.try(["drill", NAME, "--yes"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("not healthy"),
    });
    expect(await running()).toEqual([BALANCER, SERVERS[0], SERVERS[1]]);
  });
});
