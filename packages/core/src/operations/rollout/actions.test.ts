import { expect, test, vi } from "vitest";
import { builtCluster, healthy, stop } from "../../cluster/cluster.fixture.ts";
import { fault } from "../../cluster/conditions.ts";
import { nodesIn } from "../../cluster/record-access.ts";
import { observe } from "../../observe/observe.ts";
import { silentCall } from "../../session/session.ts";
import { readFacts } from "../../session/shell.ts";
import { rolloutActions } from "./actions.ts";

vi.mock("../../observe/observe.ts");
vi.mock("../../session/shell.ts");

const record = { ...builtCluster({ servers: 3 }), roll: { midway: true } };
const [first, second, third] = nodesIn(record);

/** Whether the third server may go down, while the others are off and its own etcd says this. */
function mayGoDown(etcd, marks) {
  const observed = stop(healthy(record), first.name, second.name);
  Object.assign(observed.nodes.get(third.name), { etcd, api: fault("ApiServerNotReady", "no etcd") });
  const stopping = new AbortController();
  vi.mocked(readFacts).mockResolvedValue({ marks });
  vi.mocked(observe).mockImplementation(async () => {
    stopping.abort();
    return observed;
  });
  return rolloutActions()
    ["leader.move"]({ record, timeoutScale: 1 }, third, silentCall(stopping.signal))
    .then(
      () => true,
      () => false,
    );
}

test("a server whose etcd only lacks its peers is not taken down, unless it is half updated", async () => {
  const leaderless = { ...fault("EtcdUnhealthy", "no leader"), report: { knowsLeader: false } };
  expect(await mayGoDown(leaderless, {})).toBe(false);
  expect(await mayGoDown(leaderless, { rolling: "done" })).toBe(true);
  expect(await mayGoDown(fault("EtcdUnhealthy", "refused"), {})).toBe(true);
});
