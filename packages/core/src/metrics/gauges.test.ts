import { expect, test } from "vitest";
import { builtCluster, healthy, stop } from "../cluster/cluster.fixture.ts";
import { statusOf, summaryOf, unknownStatus } from "../cluster/health.ts";
import { registryOf } from "./gauges.ts";

const record = { ...builtCluster({ servers: 3 }), createdAt: "2026-01-01T00:00:00Z" };

function scrape(status, more) {
  const backups = { lastSnapshotAt: null, destinations: [{ location: 's3://a"b', state: "failing" }] };
  return registryOf([{ record: { ...record, ...more }, summary: summaryOf(record), status, backups }], 0).metrics();
}

test("a stopped server shows with its reason, and a failing bucket by its name", async () => {
  const text = await scrape(statusOf(record, stop(healthy(record), "demo-server-3")));
  expect(text.split("\n")).toEqual(
    expect.arrayContaining([
      'quorate_cluster_fault_tolerance{cluster="demo"} 0',
      'quorate_etcd_has_leader{cluster="demo"} 1',
      'quorate_node_ready{cluster="demo",node="demo-server-3",role="server"} 0',
      'quorate_backup_up_to_date{cluster="demo",location="s3://a\\"b"} 0',
    ]),
  );
  expect(text.match(/^quorate_node_problem.*/gm)).toEqual([expect.stringContaining('reason="MachineStopped"} 1')]);
});

test("a daemon that sees nothing says so, and claims nothing of etcd or the nodes", async () => {
  for (const status of [undefined, unknownStatus(record, { message: "no route" })]) {
    const text = await scrape(status);
    expect(text).toContain('quorate_cluster_observed{cluster="demo"} 0');
    expect(text).not.toMatch(/^quorate_(etcd|node|cluster_fault|snapshot_last)/m);
  }
});

test("a cluster that was stopped on purpose is neither unobserved nor due a snapshot", async () => {
  expect(await scrape(undefined, { stopped: true })).not.toMatch(/^quorate_(cluster_observed|snapshot_interval)/m);
});
