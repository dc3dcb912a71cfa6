import { expect, test } from "vitest";
import { builtCluster, healthy, stop } from "../cluster/cluster.fixture.ts";
import { cutOff, destroy, reporting } from "../cluster/faults.fixture.ts";
import { statusOf } from "../cluster/health.ts";
import { changesSince, knownFrom } from "./status-changes.ts";

const [FIRST, SECOND, THIRD] = [1, 2, 3].map((index) => `demo-server-${index}`);
const [MIB, DAY] = [2 ** 20, 86_400_000];
const record = builtCluster({ servers: 3 });
const intact = (report) => reporting(healthy(record), report);

/** The changes of each probe in turn. */
function watch(probes, known = knownFrom(record)) {
  let latest = known;
  return probes.map((observed) => {
    const result = changesSince(latest, { status: statusOf(record, observed), observed }, 0);
    latest = result.known;
    return result.changes;
  });
}
const brief = (rounds) =>
  rounds.map((changes) => changes.map(({ type, change }) => `${change.node ?? type.split(".")[0]}: ${change.to}`));

test("says nothing of a healthy cluster, however its database and revision creep", () => {
  expect(watch([intact(), intact({ revision: 99, databaseBytes: 90 * MIB })])).toEqual([[], []]);
});

test("tells of a leader's loss and return, once each", () => {
  const lost = stop(intact(), FIRST);
  lost.nodes.get(SECOND).etcd.leads = true;
  const rounds = watch([intact(), lost, lost, intact()]);
  expect(brief(rounds)).toEqual([
    [],
    [`${FIRST}: not ready`, `leader: ${SECOND}`, "phase: Degraded"],
    [],
    [`${FIRST}: ready`, `leader: ${FIRST}`, "phase: Ready"],
  ]);
  expect(rounds[1][1].change).toEqual({ from: FIRST, to: SECOND });
});

test("tells at the first probe what is wrong, or has healed since the record was written", () => {
  expect(brief(watch([stop(intact(), THIRD)]))).toEqual([[`${THIRD}: not ready`, "phase: Degraded"]]);
  expect(brief(watch([intact()], knownFrom({ seen: { phase: "Degraded" } })))).toEqual([["phase: Ready"]]);
});

test("blames no node while the daemon is cut off", () => {
  expect(brief(watch([intact(), cutOff(intact(), FIRST, SECOND, THIRD), intact()]))).toEqual([
    [],
    ["phase: Unknown"],
    ["phase: Ready"],
  ]);
});

test("names `recover` once when quorum is lost", () => {
  const lost = reporting(destroy(intact(), SECOND, THIRD), { knowsLeader: false });
  const named = watch([intact(), lost, lost])
    .flat()
    .filter(({ message }) => message.includes("quorate recover demo"));
  expect(named).toMatchObject([{ type: "quorum.changed", change: { from: "held", to: "lost" } }]);
});

test("tells of a new member", () => {
  const grown = intact();
  grown.members.push({ id: "9", name: "", peerUrl: "https://10.9.9.9:2380", votes: false });
  expect(brief(watch([intact(), grown]))[1]).toEqual([
    `members: ${FIRST}, ${SECOND}, ${THIRD}, https://10.9.9.9:2380 (learner)`,
  ]);
});

test("follows the database by tenths of its quota, up to its alarm and back", () => {
  const sizes = [1, 210, 300, 1700].map((size) => intact({ databaseBytes: size * MIB }));
  const rounds = watch([...sizes, intact({ databaseBytes: 2048 * MIB, alarms: ["NOSPACE"] }), intact()]);
  expect(brief(rounds)).toEqual([
    [],
    ["database: 10%"],
    [],
    ["database: 80%"],
    ["alarms: NOSPACE", "database: 100%", "phase: Degraded"],
    ["alarms: none", "database: 0%", "phase: Ready"],
  ]);
  expect(rounds[3][0].message).toContain("near its quota");
});

test("warns of a certificate at 30 days, 7 and 1, and when it has expired", () => {
  const expiring = (days) => ({
    ...intact(),
    certificates: [{ name: "the etcd CA", expiresAt: new Date(days * DAY).toISOString() }],
  });
  const rounds = watch([...[300, 29, 20, 6, 0.5, -1].map(expiring), intact(), expiring(365)]);
  expect(rounds.flat().map(({ change }) => change.to)).toEqual([
    "under 30d",
    "under 7d",
    "under 1d",
    "expired",
    "valid",
  ]);
});
