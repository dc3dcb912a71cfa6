import { expect, test } from "vitest";
import { addressOf, macsOf, networksFor } from "./network.ts";

test("the guests' networks avoid the cluster's ranges and each other", () => {
  expect(networksFor(undefined, ["10.0.0.0/8"])).toEqual({ shared: "172.27.214.0/24", outside: "172.27.215.0/24" });
  expect(networksFor("10.214.0.0/26", [])).toEqual({ shared: "10.214.0.0/26", outside: "10.214.1.0/24" });
  expect(() => networksFor("10.244.3.0/24", ["10.244.0.0/16"])).toThrow("overlaps the cluster's own 10.244.0.0/16");
  expect(() => networksFor(undefined, ["0.0.0.0/0"])).toThrow("cover all of");
});

test("a slot fixes a guest's addresses, and none is the broadcast address", () => {
  const networks = networksFor("192.168.7.0/26", []);
  expect([addressOf(networks, 1), addressOf(networks, 52)]).toEqual(["192.168.7.11", "192.168.7.62"]);
  expect(() => addressOf(networks, 53)).toThrow("no address left");
  expect(macsOf(258)).toEqual({ outside: "52:54:00:0a:01:02", shared: "52:54:00:0b:01:02" });
});
