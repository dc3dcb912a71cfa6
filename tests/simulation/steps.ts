// The types of step that no seed reaches.

/** By the reason. */
export const UNREACHED = {
  "Only the seeds of upgrade.test.ts upgrade": ["bundle.stage", "binaries.install", "etcd.try", "etcd.save-members"],
  "No seed moves the endpoint: the model has no balancers": [
    "endpoint.try-next",
    "endpoint.switch",
    "balancer.stop",
    "balancer.restore",
  ],
  "No seed rotates the CAs: the model has no certificates": ["pods.restart"],
  "No seed adopts: the model has no cluster that was built by hand": ["host.claim"],
  "No seed drills: the model takes no writes but the Nodes and one manifest": [
    "drill.start-writes",
    "drill.cut",
    "drill.keep-writing",
    "drill.check",
  ],
  "No seed loads an image": ["images.copy"],
  "The model has no Helm": ["chart.install", "chart.uninstall"],
  "The model's add-ons always work, and stay on": ["addons.settle", "addon.remove"],
  "The model's etcd has no quota and no alarms": ["etcd.compact"],
  "Only Quorate changes the model's members": ["etcd.remove-stale"],
  "The cluster file has no ports, proxy, registries, external etcd or pod network of its own": [
    "ports.publish",
    "proxy.set",
    "registries.set",
    "etcd.check-external",
    "node.wait-reported",
  ],
};
