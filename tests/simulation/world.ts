// What each step does in a simulation: the product's own code, or a model of it.
import { withNode } from "../../packages/core/src/cluster/record.ts";
import { change } from "../../packages/core/src/session/shell.ts";
import { waitFor } from "../../packages/sdk/src/internal.ts";
import { KUBERNETES } from "./model/kube.ts";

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
  "copy files",
  "apply manifests",
  "restore its setup",
  "see what works",
  "hand over",
  "change over",
  "await its kubelet",
  "await the control plane",
  "keep the change",
  "restore its files",
  "end the roll",
  "await its return",
  "keep a snapshot",
  "try etcd's tools",
  "load the snapshot",
  "abandon",
  "halt",
  "restore etcd",
  "set its data aside",
  "forget lost Nodes",
]);

/** Not taken from the plan's `holds`, which is under test. */
const CHANGES_MEMBERSHIP = new Set([
  "initialise etcd",
  "join etcd",
  "leave etcd",
  "remove stale members",
  "restore etcd",
]);

const PLATFORM = {
  kubernetes: KUBERNETES,
  isolation: "container",
  cgroupVersion: 2,
  etcdImage: "etcd:3",
  balancerImage: "haproxy:3",
  pinned: {},
};

const PAIR = { cert: "", key: "" };
const AUTHORITIES = { cluster: PAIR, etcd: PAIR, frontProxy: PAIR, admin: PAIR, serviceAccount: { key: "", pub: "" } };

const awaitApi = (session, call) => waitFor("an API server", call, () => session.readyServer(call.signal));

const install = (part) => async (session, call) => {
  await session.readyServer(call.signal);
  await session.save((record) => ({ ...record, installed: [...record.installed, part] }));
};

const nothing = async () => undefined;

const MODELLED = {
  "create authorities": (session) => session.save((record) => ({ authorities: AUTHORITIES, ...record })),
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
  "publish the settings": awaitApi,
  "look for edits": nothing,
  verify: nothing,
  "unpack images": nothing,
  "spread DNS": nothing,
  "await Services": nothing,
  "check DNS": nothing,
};

export function simulatedWorld(site, session, real) {
  const act = async (step, call) => {
    if (step.title === "release") return release(step, call);
    if (REAL.has(step.title)) return real.perform(step, call);
    if (MODELLED[step.title]) return MODELLED[step.title](session, call, step.node);
    site.violate("unknown step", `tests/simulation/world.ts does not list "${step.title}"`);
  };
  const release = async (step, call) => {
    const owners = [...site.hosts.values()].flatMap(({ owner }) => (owner?.name === step.node ? owner : []));
    await real.perform(step, call);
    for (const owner of owners) owner.givenUp = true;
  };
  let changing = "";
  return {
    ...real,
    perform(step, call) {
      if (!CHANGES_MEMBERSHIP.has(step.title)) return act(step, call);
      if (changing) site.violate("one change at a time", `"${step.id}" starts during "${changing}"`);
      changing = step.id;
      session.wire.faults.beforeMembershipChange();
      return act(step, call).finally(() => {
        changing = "";
      });
    },
  };
}
