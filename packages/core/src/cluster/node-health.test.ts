import { expect, test } from "vitest";
import { faultOf } from "../clients/connection.ts";
import { builtCluster, healthy, stop } from "./cluster.fixture.ts";
import { fault } from "./conditions.ts";
import { cutOff, destroy, notReady } from "./faults.fixture.ts";
import { statusOf } from "./health.ts";

const record = builtCluster({ servers: 3 });
const NAME = "demo-server-3";
const failing = (part, condition) => (seen) => Object.assign(seen.nodes.get(NAME), { [part]: condition });

function statusAfter(harm) {
  const observed = healthy(record);
  harm(observed);
  return statusOf(record, observed);
}

/** With the one test of each message's wording. */
const FAULTS = [
  ["MachineMissing", (seen) => destroy(seen, NAME), "its machine does not exist"],
  ["MachineStopped", (seen) => stop(seen, NAME), "its machine is stopped"],
  ["MachineUnreachable", (seen) => cutOff(seen, NAME), "its machine is unreachable"],
  ["EtcdNotMember", (seen) => seen.members.pop(), "etcd: not a member"],
  ["EtcdLearner", (seen) => Object.assign(seen.members[2], { votes: false }), "etcd: still a learner"],
  ["EtcdUnhealthy", failing("etcd", fault("EtcdUnhealthy", "no leader")), "etcd: no leader"],
  ["ApiServerNotReady", failing("api", undefined), "API server: not started"],
  ["ApiUnavailable", (seen) => delete seen.kubeNodes, "unknown, since no API server answers"],
  ["NodeMissing", (seen) => seen.kubeNodes.delete(NAME), "it has no Node"],
  ["NodeNotReady", (seen) => notReady(seen, NAME), "its Node is not Ready: silent"],
];

test.each(FAULTS)("gives the reason %s", (reason, harm) => {
  expect(statusAfter(harm).nodes[2]).toMatchObject({ ready: false, reason });
});

test.each(FAULTS)("renders %s for a person", (_reason, harm, message) => {
  expect(statusAfter(harm).problems).toContain(`${NAME}: ${message}`);
});

test("advises a renewal by the reason, whatever the message says", () => {
  const advice = (reason, message) => statusAfter(failing("api", fault(reason, message))).advice;
  expect(advice("CertificateExpired", "anything")).toContain("quorate certs renew demo");
  expect(advice("ApiServerNotReady", "certificate has expired")).not.toContain("renew");
});

test("the client turns OpenSSL's words for an expired certificate into that reason", () => {
  const reasons = ["certificate has expired", "read ECONNRESET"].map((text) => faultOf(text, "EtcdUnhealthy").reason);
  expect(reasons).toEqual(["CertificateExpired", "EtcdUnhealthy"]);
});
