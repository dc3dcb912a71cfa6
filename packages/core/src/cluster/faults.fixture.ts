// Faults to inject into an observation. Each function changes it in place, and returns it.

/** Gives each etcd member that answers this report, and the health that `observe` would derive from it. */
export function reporting(observed, more = {}) {
  const report = { knowsLeader: true, revision: 1, databaseBytes: 2 ** 20, alarms: [], ...more };
  const why = report.knowsLeader ? report.alarms.join() : "no leader";
  for (const node of observed.nodes.values()) {
    if (node.etcd)
      node.etcd = {
        ok: !why,
        reason: "EtcdUnhealthy",
        message: why,
        leads: report.knowsLeader && node.etcd.leads,
        report,
      };
  }
  return observed;
}

export function destroy(observed, ...names) {
  for (const name of names) observed.nodes.set(name, {});
  return observed;
}

/** Makes the machines unreachable from the daemon, but not from the cluster. */
export function cutOff(observed, ...names) {
  for (const name of names)
    observed.nodes.set(name, { machine: { ...observed.nodes.get(name).machine, state: "unreachable" } });
  return observed;
}

export function notReady(observed, ...names) {
  for (const name of names) Object.assign(observed.kubeNodes.get(name), { condition: "not-ready", message: "silent" });
  return observed;
}
