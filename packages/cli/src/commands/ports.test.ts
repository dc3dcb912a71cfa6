import { expect, test, vi } from "vitest";
import { Ports } from "./ports.ts";

test("removes the last port with an empty list, since an omitted key would keep it", async () => {
  const spec = { name: "demo", ports: [{ port: 8080, target: 80, address: "127.0.0.1" }] };
  const command = Object.assign(Object.create(Ports.prototype), {
    parse: async () => ({ args: { name: "demo" }, flags: { remove: [8080] } }),
    daemon: async () => ({ request: async () => ({ spec }) }),
    runPlanned: vi.fn(),
  });
  await command.run();
  expect(command.runPlanned.mock.calls[0][2]).toEqual({ spec: { name: "demo", ports: [] } });
});
