// What each step does in a simulation: the product's own action, or else a model of it.
import { CHANGING } from "../../packages/core/src/cluster/addons.ts";
import { addressPinned } from "../../packages/core/src/cluster/transitions/nodes.ts";
import {
  addonApplied,
  endpointReached,
  partInstalled,
  pkiCreated,
  platformRead,
} from "../../packages/core/src/cluster/transitions/setup.ts";
import { change } from "../../packages/core/src/session/shell.ts";
import { waitFor } from "../../packages/sdk/src/internal.ts";
import { KUBERNETES } from "./model/kube.ts";

/** Not taken from the plan's `holds`, which is under test. */
const CHANGES_MEMBERSHIP = new Set(["etcd.init", "etcd.join", "etcd.leave", "etcd.remove-stale", "etcd.restore"]);

const PLATFORM = {
  kubernetes: KUBERNETES,
  isolation: "container",
  etcdImage: "etcd:3",
  balancerImage: "haproxy:3",
  pinned: {},
};

const PAIR = { cert: "", key: "" };
const PKI = { cluster: PAIR, etcd: PAIR, frontProxy: PAIR, admin: PAIR, serviceAccount: { key: "", pub: "" } };

const awaitApi = (session, call) => waitFor("an API server", call, () => session.readyServer(call.signal));

const install = (part) => async (session, call) => {
  await session.readyServer(call.signal);
  await session.commit(partInstalled(part));
};

const nothing = async () => undefined;

const etcdAt = (tag) => ({ etcdImage: `etcd:${tag}`, pinned: { etcd: tag } });

/** The first upgrade brings etcd 3.6, through a step. */
function readVersions(session) {
  const { spec, roll, platform } = session.record;
  if (!roll?.from) return session.commit(platformRead(PLATFORM));
  const later = { ...PLATFORM, kubernetes: spec.kubernetes.version, upgraded: true, ...etcdAt("3.6.6") };
  const step = platformRead({ ...later, ...etcdAt("3.5.36") }, etcdAt("3.6.6"));
  return session.commit(platform.pinned.etcd === "3.6.6" ? platformRead(later) : step);
}

const MODELLED = {
  "pki.create": (session) => session.commit(pkiCreated(PKI)),
  "versions.read": readVersions,
  "bundle.stage": nothing,
  "etcd.try": nothing,
  "etcd.save-members": nothing,
  async "bundle.install"(session, call) {
    const { node } = call.step;
    await session.commit(addressPinned(node, session.machine(node).address));
    await change(session, node, { argv: ["true"], mark: "bundle" }, call);
  },
  async "endpoint.reach"(session, call) {
    await awaitApi(session, call);
    await session.commit(endpointReached(session.record.exposed ? "published" : "forwarded"));
  },
  "kubeadm.upload-config": install("configuration"),
  "kubeadm.join-rules": install("join rules"),
  "kube-proxy.install": install("kube-proxy"),
  "dns.install": install("dns"),
  "addon.images": nothing,
  async "addon.install"(session, call) {
    await session.readyServer(call.signal);
    await session.commit(addonApplied(call.step.detail, CHANGING));
  },
  "dns.wait": awaitApi,
  "settings.publish": awaitApi,
  "edits.check": nothing,
  "update.verify": nothing,
  "images.unpack": nothing,
  "dns.spread": nothing,
  "services.wait": nothing,
  "dns.check": nothing,
};

/** Takes the place of `actions.perform`, for one daemon. */
export function simulatedPerform({ site, faults }, actions) {
  const real = actions.perform.bind(actions);
  const act = async (session, call) => {
    const { type, node } = call.step;
    const owners = [...site.hosts.values()].flatMap(({ owner }) => (owner?.name === node ? owner : []));
    await (MODELLED[type] ?? real)(session, call);
    if (type === "machine.release") for (const owner of owners) owner.givenUp = true;
  };
  let changing = "";
  return (session, call) => {
    const { id, type } = call.step;
    if (!CHANGES_MEMBERSHIP.has(type)) return act(session, call);
    if (changing) site.violate("one change at a time", `"${id}" starts during "${changing}"`);
    changing = id;
    faults.beforeMembershipChange();
    return act(session, call).finally(() => {
      changing = "";
    });
  };
}
