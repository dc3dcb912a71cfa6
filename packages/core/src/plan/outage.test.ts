import { expect, test } from "vitest";
import { builtCluster, healthy, stop } from "../cluster/cluster.fixture.ts";
import { whyNoRedundancy, whyNotTakeDown } from "./outage.ts";

const EXTERNAL = { external: { endpoints: ["https://etcd:2379"] } };
const server = (number) => `demo-server-${number}`;

test.each([
  [{ servers: 1 }, true],
  [{ servers: 2 }, true],
  [{ servers: 1, etcd: EXTERNAL }, true],
  [{ servers: 3 }, false],
  [{ servers: 2, etcd: EXTERNAL }, false],
])("does %j need every server? %s", (spec, needs) => expect(!!whyNoRedundancy(builtCluster(spec))).toBe(needs));

test.each([
  { servers: 3, down: [], why: undefined },
  { servers: 3, down: [1], why: undefined },
  { servers: 3, down: [2], why: "etcd would lose quorum, with demo-server-2 down" },
  { servers: 4, down: [2], why: "etcd would lose quorum, with demo-server-2 down" },
  { servers: 5, down: [2], why: undefined },
  { servers: 5, down: [2, 3], why: "etcd would lose quorum, with demo-server-2, demo-server-3 down" },
  { servers: 1, down: [], why: undefined },
  { servers: 2, down: [], why: undefined },
  { servers: 2, down: [2], why: "etcd would lose quorum, with demo-server-2 down" },
  { servers: 3, etcd: EXTERNAL, down: [2], why: undefined },
  { servers: 2, etcd: EXTERNAL, down: [2], why: "no API server would be left, with demo-server-2 down" },
])("taking down the first of $servers servers, with $down down: $why", ({ down, why, ...spec }) => {
  const record = builtCluster(spec);
  expect(whyNotTakeDown(record, stop(healthy(record), ...down.map(server)), server(1))).toBe(why);
});

test("counts a voter that it cannot ask as down", () => {
  const record = builtCluster({ servers: 3 });
  const observed = healthy(record);
  observed.members.push({ id: "9", name: "unmanaged", peerUrl: "https://10.9.9.9:2380", votes: true });
  expect(whyNotTakeDown(record, observed, server(1))).toContain("voters that Quorate does not know");
});
