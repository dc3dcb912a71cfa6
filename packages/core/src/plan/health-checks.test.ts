import { expect, test } from "vitest";
import { wantedEndpoint } from "../cluster/addresses.ts";
import { builtCluster } from "../cluster/cluster.fixture.ts";
import { nodesIn } from "../cluster/record-access.ts";
import { stepsOf } from "./graph.ts";
import { renewHealthChecks } from "./health-checks.ts";

const anonymous = (value: string) => ({
  kubeadm: { clusterConfiguration: { apiServer: { extraArgs: [{ name: "anonymous-auth", value }] } } },
});

function planned(spec: object, before: object, exposed: boolean): string[] {
  const built = { ...builtCluster({ servers: 1, agents: 1, ...spec }), exposed };
  const record = { ...built, endpoint: wantedEndpoint(built) ?? built.endpoint, roll: { before } };
  return stepsOf((graph) => renewHealthChecks(graph, record, nodesIn(record), [])).map(({ type }) => type);
}

test("a rollout leaves the balancers alone while anonymous requests are allowed", () => {
  expect([planned({}, {}, true), planned(anonymous("true"), {}, false)]).toEqual([[], []]);
});

test.each([
  ["turns them off", anonymous("false"), {}],
  ["keeps them off", anonymous("False"), anonymous("False")],
  ["turns them on", {}, anonymous("0")],
])("a rollout that %s configures each of Quorate's balancers", (_, spec, before) => {
  expect(planned(spec, before, true)).toEqual(["endpoint.publish"]);
  expect(planned(spec, before, false)).toEqual(["balancer.configure", "balancer.configure"]);
  expect(planned({ ...spec, api: { endpoint: "api.example.com:6443" } }, before, true)).toEqual([]);
});
