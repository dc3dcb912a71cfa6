// Each rule of prometheus/alerts.yaml, as promtool evaluates it over three hours of made-up series.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { GAUGES } from "../../packages/core/src/metrics/gauges.ts";
import { inCheckout } from "../support/example.ts";
import { describeWith } from "../support/needs.ts";
import { serveMetrics } from "../support/prometheus.ts";
import { run } from "../support/run.ts";
import { userForTest } from "../support/user.ts";

const RULES = inCheckout("prometheus/alerts.yaml");
const [HOUR, DAY] = [3600, 86_400];

/** Time begins at 0. */
const WELL = {
  cluster_info: 1,
  certificate_renew_before_seconds: 30 * DAY,
  cluster_created_timestamp_seconds: -DAY,
  cluster_servers: 3,
  cluster_observed: 1,
  cluster_fault_tolerance: 1,
  operation_running: 0,
  node_ready: 1,
  etcd_has_leader: 1,
  etcd_database_size_bytes: 10,
  etcd_database_quota_bytes: 100,
  certificate_expiry_timestamp_seconds: 25 * DAY,
  kubernetes_end_of_life_timestamp_seconds: 90 * DAY,
  snapshot_last_success_timestamp_seconds: 0,
  snapshot_interval_seconds: 6 * HOUR,
  backup_up_to_date: 1,
};

const CASES = [
  [{}, []],
  [{ phase: "Unavailable" }, ["ApiUnavailable"]],
  [{ phase: "Degraded" }, ["Degraded"]],
  [{ phase: "Unavailable", etcd_has_leader: 0, cluster_fault_tolerance: 0, node_ready: 0 }, ["NoQuorum"]],
  [{ phase: "Degraded", cluster_fault_tolerance: 0, node_ready: 0 }, ["NoFaultTolerance", "NodeNotReady"]],
  [{ cluster_fault_tolerance: 0, cluster_servers: 1 }, []],
  [{ snapshot_last_success_timestamp_seconds: -5 * HOUR }, ["SnapshotLate"]],
  [{ snapshot_last_success_timestamp_seconds: -3.5 * HOUR }, []],
  [{ snapshot_last_success_timestamp_seconds: null }, ["SnapshotLate"]],
  [{ snapshot_last_success_timestamp_seconds: null, cluster_created_timestamp_seconds: 0 }, []],
  [{ snapshot_last_success_timestamp_seconds: null, snapshot_interval_seconds: null }, []],
  [{ backup_up_to_date: 0 }, ["BackupLate"]],
  [{ certificate_expiry_timestamp_seconds: 20 * DAY }, ["CertificateExpiring"]],
  [{ certificate_expiry_timestamp_seconds: 20 * DAY, certificate_renew_before_seconds: null }, ["CertificateExpiring"]],
  [{ certificate_expiry_timestamp_seconds: 20 * DAY, certificate_renew_before_seconds: 10 * DAY }, []],
  [{ kubernetes_end_of_life_timestamp_seconds: 59 * DAY }, ["KubernetesEndOfLife"]],
  [{ etcd_database_size_bytes: 81 }, ["DatabaseFilling"]],
  [{ cluster_observed: 0 }, ["DaemonBlind"]],
  [{ unreadable: 1 }, ["DaemonBlind"]],
  [{ cluster_observed: 0, operation_running: 1 }, ["OperationStuck"]],
  [{ etcd_has_leader: "0+0x60 stale", cluster_observed: 0, operation_running: 1 }, ["NoQuorum", "OperationStuck"]],
  [{ etcd_has_leader: "0+0x60 stale", cluster_observed: null }, []],
  [{ up: 0 }, ["DaemonDown"]],
  [{ up: null }, ["DaemonDown"]],
];

/** The series have the names and labels that the daemon gives them. */
function seriesOf({ up = 1, unreadable = 0, phase = "Ready", ...changed }) {
  const own = Object.entries({ ...WELL, ...changed }).map(([name, value]) => {
    const labels = ["cluster", ...(GAUGES[name].labels ?? [])].map(
      (label) => `${label}="${label === "phase" ? phase : "x"}"`,
    );
    return [`quorate_${name}{job="quorate",${labels.join()}}`, value];
  });
  return [...own, ['up{job="quorate"}', up], ['quorate_unreadable_records{job="quorate"}', unreadable]]
    .filter(([, value]) => value !== null)
    .map(([series, value]) => ({ series, values: typeof value === "string" ? value : `${value}+0x180` }));
}

describeWith(["Prometheus", "nats-server"], "the alert rules", () => {
  test("pass promtool, and each fires for its own fault and no other", async () => {
    await run("promtool", ["check", "rules", RULES]);
    await run("promtool", ["check", "config", "--syntax-only", inCheckout("prometheus/control-plane.yaml")]);
    const tests = CASES.map(([changed, firing]) => ({
      name: JSON.stringify(changed),
      interval: "1m",
      input_series: seriesOf(changed),
      promql_expr_test: [
        {
          expr: 'count by (alertname) (ALERTS{alertstate="firing"})',
          eval_time: "3h",
          exp_samples: firing.map((name) => ({ labels: `{alertname="Quorate${name}"}`, value: 1 })),
        },
      ],
    }));
    await run("promtool", ["test", "rules", userForTest().write("tests.yaml", { rule_files: [RULES], tests })]);
    const names = parse(readFileSync(RULES, "utf8")).groups[0].rules.map(({ alert }) => alert);
    expect(new Set(CASES.flatMap(([, firing]) => firing).map((name) => `Quorate${name}`))).toEqual(new Set(names));
  });

  test("a daemon whose port for metrics is taken says so, and works", async () => {
    const [first, second] = [userForTest(), userForTest()];
    const listen = await serveMetrics(first);
    await serveMetrics(second);
    second.write("home/config.yaml", { metrics: { listen } });
    await first.quorate("list");
    expect(await second.try(["list"])).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("`metrics.listen`"),
    });
    expect(await (await fetch(`http://${listen}/metrics`)).text()).toContain("quorate_unreadable_records 0");
  });
});
