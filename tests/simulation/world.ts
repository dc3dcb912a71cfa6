// What each step does in a simulation: the product's own code, or a model of it.
import { withNode } from "../../packages/core/src/cluster/record.ts";
import { anyVoter } from "../../packages/core/src/kubeadm/server.ts";
import { change } from "../../packages/core/src/machine/shell.ts";
import { perform } from "../../packages/core/src/operations/actions.ts";
import { preflight } from "../../packages/core/src/operations/preflight.ts";
import { look } from "../../packages/core/src/operations/world.ts";
import { waitFor } from "../../packages/sdk/src/internal.ts";

const REAL = new Set([
  "boot",
  "collect addresses",
  "publish the endpoint",
  "issue certificates",
  "balance",
  "prepare",
  "route pods",
  "initialise etcd",
  "start etcd",
  "join etcd",
  "start the kubelet",
  "reconnect the kubelet",
  "start the API server",
  "start the controllers",
  "register",
  "await the server",
  "await Ready",
  "finish",
  "drain",
  "leave the endpoint",
  "leave etcd",
  "stop the kubelet",
  "delete the Node",
  "release",
  "withdraw routes",
  "take a snapshot",
  "start its services",
  "remove stale members",
]);

/** Not taken from the plan's `holds`, which is under test. */
const CHANGES_MEMBERSHIP = new Set(["initialise etcd", "join etcd", "leave etcd", "remove stale members"]);

const PLATFORM = {
  kubernetes: "v1.34.3",
  isolation: "container",
  cgroupVersion: 2,
  etcdImage: "etcd:3",
  balancerImage: "haproxy:3",
  pinned: {},
};

const awaitApi = (session, call) => waitFor("an API server", call, () => session.readyServer(call.signal));

const install = (part) => async (session, call) => {
  await session.readyServer(call.signal);
  await session.save((record) => ({ ...record, installed: [...record.installed, part] }));
};

const nothing = async () => undefined;

const MODELLED = {
  "create authorities": (session) => session.save((record) => ({ authorities: {}, ...record })),
  "read versions": (session) => session.save((record) => ({ ...record, platform: PLATFORM })),
  async install(session, call, node) {
    const { address } = session.machine(node);
    await session.save((record) => withNode(record, node, { ip: address }));
    await change(session, node, { argv: ["true"], mark: "bundle" }, call);
  },
  async "reach the endpoint"(session, call) {
    await awaitApi(session, call);
    await session.save((record) => ({ ...record, access: record.exposed ? "published" : "forwarded" }));
  },
  "upload the configuration": install("configuration"),
  "install join rules": install("join rules"),
  "install kube-proxy": install("kube-proxy"),
  "install DNS": install("dns"),
  "install storage": install("storage"),
  "await DNS": awaitApi,
  "unpack images": nothing,
  "spread DNS": nothing,
  "await Services": nothing,
  "check DNS": nothing,
};

async function takeSnapshot(session, _reason, { signal }) {
  await anyVoter(session, signal);
  return { path: "a snapshot" };
}

export function simulatedWorld(site, session, warn) {
  const workplace = { forwards: { open: nothing }, snapshots: { take: takeSnapshot }, warn };
  const act = async (step, call) => {
    if (REAL.has(step.title)) return perform(step, session, call, workplace);
    if (MODELLED[step.title]) return MODELLED[step.title](session, call, step.node);
    site.violate("unknown step", `tests/simulation/world.ts does not list "${step.title}"`);
  };
  let changing = "";
  return {
    observe: (call) => look(session, call),
    digests: async () => ({ files: {} }),
    preflight: (observed, call) => preflight(session, observed, undefined, call, warn),
    settle: nothing,
    perform(step, call) {
      if (!CHANGES_MEMBERSHIP.has(step.title)) return act(step, call);
      if (changing) site.violate("one change at a time", `"${step.id}" starts during "${changing}"`);
      changing = step.id;
      return act(step, call).finally(() => {
        changing = "";
      });
    },
  };
}
