import fc from "fast-check";
import { expect, test } from "vitest";
import { screenOf } from "./screen.ts";

const TIME = "2027-01-01T00:00:00Z";
const NOW = Date.parse(TIME) + 5000;

function view({ name = "demo", nodes = 3, text = "its machine is stopped", state = "succeeded" } = {}) {
  const summary = { name, phase: "Degraded", operation: { kind: "repair", user: "alice", state, startedAt: TIME } };
  const node = (_, at) => ({
    name: `${name}-agent-${at + 1}`,
    role: "agent",
    ready: at < nodes - 1,
    machine: "running",
  });
  const status = {
    ...summary,
    quorum: true,
    leader: `${name}-server-1`,
    alarms: [],
    nodes: Array.from({ length: nodes }, node),
    addons: [{ name: "storage", enabled: true, ready: true }],
    backups: { lastSnapshotAt: TIME, destinations: [{ location: "s3://backups/prod", state: "failing" }] },
    problems: [text],
  };
  const events = Array.from({ length: 30 }, (_, at) => ({ time: TIME, message: `${text} ${at}` }));
  return { summary, status, events, progress: { done: 2, planned: 9, running: new Map([["id", text]]) } };
}

test("any clusters fill the terminal exactly, and send it no control character", () => {
  const cluster = fc.record({
    name: fc.stringMatching(/^[a-z]{1,50}$/),
    nodes: fc.integer({ min: 1, max: 300 }),
    text: fc.string({ unit: fc.constantFrom("a", " ", "\n", "\r", "\t", "\x1b[2J", "word".repeat(30)) }),
    state: fc.constantFrom("running", "failed"),
  });
  const size = fc.record({ columns: fc.integer({ min: 20, max: 200 }), rows: fc.integer({ min: 2, max: 60 }) });
  const fits = (clusters, { columns, rows }) => {
    const views = clusters.map(view);
    const lines = screenOf(views, views.at(-1), { columns, rows }, NOW);
    expect(lines).toHaveLength(rows);
    expect(lines.filter((line) => line.length > columns || /\p{Cc}/u.test(line))).toEqual([]);
  };
  fc.assert(fc.property(fc.array(cluster, { maxLength: 8 }), size, fits), { seed: 1, numRuns: 50 });
});

test("80 by 24 has room for all of it, with the node that is down among 200", () => {
  const views = [view(), view({ name: "large", nodes: 200, state: "running" })];
  expect(screenOf(views, views[1], { columns: 80, rows: 24 }, NOW).join("\n")).toMatch(
    /> large +Degraded +199\/200.*large-agent-200 .*led by large-server-1.*storage \(ready\).*NOT copied to s3.*repair by alice, 5(\.0)? s, 2\/9 steps.*stopped 29\n/s,
  );
});
