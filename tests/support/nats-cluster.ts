import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect } from "vitest";
import { freePort } from "../../packages/sdk/src/index.ts";
import { eventually } from "./cluster.ts";

const monitored = async ({ monitor }, page) => (await fetch(`http://127.0.0.1:${monitor}/${page}`)).json();

function start(node, name, folder) {
  node.name = name;
  node.child = spawn("nats-server", ["--config", `${name}.conf`], { cwd: folder, stdio: "ignore" });
  node.ended = once(node.child, "close");
}

/**
 * Their first election can take several rounds of up to 9 s, and the daemon waits for only 30 s. And when two servers
 * of 2.10 elect a leader just as the third connects, that one follows, but is never made a peer until it starts afresh.
 */
async function awaitThreePeers(nodes, folder) {
  let leftOut = 0;
  await eventually(async () => {
    const views = await Promise.all(nodes.map((node) => monitored(node, "jsz")));
    // Only the leader knows which of the others are current.
    const leading = views.find((view, index) => view.meta_cluster?.leader === nodes[index].name);
    const { leader, replicas = [] } = leading?.meta_cluster ?? {};
    leftOut = replicas.length === 1 ? leftOut + 1 : 0;
    if (leftOut === 8) {
      const node = nodes.find(({ name }) => name !== leader && name !== replicas[0].name);
      node.child.kill("SIGKILL");
      await node.ended;
      rmSync(join(folder, node.name), { recursive: true });
      start(node, node.name, folder);
      leftOut = 0;
    }
    expect(replicas).toMatchObject([{ current: true }, { current: true }]);
  }, 90_000);
}

/**
 * Three servers that Quorate does not run, with NATS's own limits, and the user's daemon set to join them. Ask for it
 * before the user, so that it outlives the daemon.
 */
export function natsClusterForSuite(userOf) {
  const cluster = {
    nodes: [],
    users: [{ user: "quorate", password: "joined" }],
    async configure() {
      for (const [index, { port, route, child }] of cluster.nodes.entries()) {
        const routes = cluster.nodes.map((node) => `nats://127.0.0.1:${node.route}`);
        const config = {
          server_name: `n${index}`,
          listen: `127.0.0.1:${port}`,
          http: `127.0.0.1:${cluster.nodes[index].monitor}`,
          jetstream: { store_dir: `n${index}` },
          cluster: { name: "theirs", listen: `127.0.0.1:${route}`, routes },
          authorization: { users: cluster.users },
        };
        userOf().write(`n${index}.conf`, JSON.stringify(config));
        child?.kill("SIGHUP");
      }
    },
    /** The clients' names, on the node. */
    clientsOf: async (node) => (await monitored(node, "connz")).connections.map(({ name }) => name),
  };
  beforeAll(async () => {
    const user = userOf();
    const ports = new Set();
    while (ports.size < 9) ports.add(await freePort());
    const free = [...ports];
    cluster.nodes = [0, 1, 2].map(() => ({ port: free.pop(), route: free.pop(), monitor: free.pop() }));
    await cluster.configure();
    for (const [index, node] of cluster.nodes.entries()) start(node, `n${index}`, user.folder);
    await awaitThreePeers(cluster.nodes, user.folder);
    const url = cluster.nodes.map(({ port }) => `nats://127.0.0.1:${port}`);
    mkdirSync(user.home);
    user.write("home/config.yaml", { nats: { join: { url, ...cluster.users[0] } } });
  });
  afterAll(() => Promise.all(cluster.nodes.map(({ child, ended }) => child.kill("SIGKILL") && ended)));
  return cluster;
}
