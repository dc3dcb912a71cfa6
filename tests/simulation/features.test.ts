// A feature is a binding. This one is made up, and the engine and the API carry it as it is.

import { expect, test, vi } from "vitest";
import { ACTIONS, OPERATION } from "../../packages/core/src/daemon/features.ts";
import { Clock } from "./clock.ts";
import { Dice } from "./dice.ts";
import { ClusterFile } from "./file.ts";
import { Site } from "./model/site.ts";
import { run } from "./simulate.ts";
import { User } from "./user.ts";

async function onNewCluster(bind, work) {
  const site = new Site(new Clock(), new Dice(1), false);
  const { violation } = await run(site, async () => {
    const user = new User(site, new ClusterFile(site, 3), bind);
    expect((await user.run("apply")).state).toBe("succeeded");
    await work(user, site);
  });
  expect(violation).toBeUndefined();
}

const greetingsOf = (names) =>
  names.map((node, at) => ({ id: node, type: "greeting.send", title: "greet", node, after: names.slice(0, at) }));

const greet = {
  kind: "greet",
  allowedWhile: [],
  async preview({ stored }, { word }) {
    const left = stored.nodes.map(({ name }) => name);
    return { steps: greetingsOf(left), losses: ["This wakes every node"], intent: { word, left } };
  },
  async run(job) {
    if (!job.isResumed) await job.accept();
    await job.run(greetingsOf(job.intent.left), async (_step, perform) => {
      await perform();
      await job.remember({ left: job.intent.left.slice(1) });
    });
  },
};

test("a made-up operation is previewed, confirmed, crashed and resumed", async () => {
  const sent = [];
  const crash = vi.fn();
  const send = async (session, node) => {
    sent.push(`${session.record.operation.intent.word} ${node.name}`);
    if (sent.length === 2) await new Promise(crash);
  };
  const bind = (container) => {
    container.bind(OPERATION).toConstantValue(greet);
    container.bind(ACTIONS).toConstantValue({ "greeting.send": send });
  };
  await onNewCluster(bind, async ({ daemon }, { record }) => {
    crash.mockImplementation(() => daemon.crash());
    const names = record.nodes.map(({ name }) => name);
    const request = { name: "demo", word: "hello" };
    const { steps, losses, clusterId: confirm, digest } = await daemon.request("greet.plan", request);
    expect([steps.map(({ node }) => node), losses]).toEqual([names, ["This wakes every node"]]);

    const start = (agreement) => daemon.request("cluster.greet", { ...request, ...agreement });
    await expect(start({})).rejects.toMatchObject({ problem: { code: "needs-confirmation" } });
    await expect(start({ confirm, digest: "other" })).rejects.toMatchObject({ problem: { code: "plan-changed" } });
    expect(sent).toEqual([]);

    const { operation } = await start({ confirm, digest });
    expect(await daemon.follow(operation)).toMatchObject({ id: operation.id, kind: "greet", state: "succeeded" });
    expect(sent).toEqual(names.toSpliced(1, 0, names[1]).map((name) => `hello ${name}`));
  });
});
