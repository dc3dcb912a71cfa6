import { expect, test, vi } from "vitest";
import { Ports } from "./ports.ts";

/** Gives the arguments of `runPlanned`. */
async function removeLastPort() {
  const spec = { name: "demo", ports: [{ port: 8080, target: 80, address: "127.0.0.1" }] };
  const command = Object.assign(Object.create(Ports.prototype), {
    parse: async () => ({ args: { name: "demo" }, flags: { remove: [8080] } }),
    request: async () => ({ spec }),
    runPlanned: vi.fn(),
  });
  await command.run();
  return command.runPlanned.mock.calls[0];
}

test("removes the last port with an empty list, since an omitted key would keep it", async () => {
  expect((await removeLastPort())[2]).toEqual({ spec: { name: "demo", ports: [] } });
});

test("refuses a plan that does more than publish the ports, whatever its steps are called", async () => {
  const { checkPlan } = (await removeLastPort())[3];
  const check = (paths, steps) => () => checkPlan({ cluster: "demo", changes: paths.map((path) => ({ path })), steps });
  expect(check(["ports[8080]"], [{}])).not.toThrow();
  expect(check([], [])).not.toThrow();
  expect(check(["ports[8080]"], [{}, {}])).toThrow("other pending changes");
  expect(check(["ports[8080]"], [{ node: "demo-server-1" }])).toThrow("other pending changes");
  expect(check(["ports[8080]", "manifests"], [{}])).toThrow("other pending changes");
  expect(check([], [{}])).toThrow("other pending changes");
});
