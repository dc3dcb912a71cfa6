import { expect, onTestFinished, test, vi } from "vitest";
import { liveProgress } from "./live.ts";
import { tell } from "./terminal.ts";

const step = { id: "demo-server-1: boot", title: "boot", node: "demo-server-1" };

test.each([
  ["a line of progress", { type: "operation.progress", message: "rotation: trust" }, "rotation: trust"],
  ["an unfinished plan", { type: "operation.planned", planned: { "demo-agent-1": 2 } }, "0/2"],
])("shows a plan that comes while %s is drawn, and then an error", async (_, earlier, drawn) => {
  let screen = "";
  const write = vi.spyOn(process.stderr, "write").mockImplementation((text) => {
    screen += text;
    return true;
  });
  onTestFinished(() => write.mockRestore());
  const progress = liveProgress();
  const show = (event) => progress.show({ cluster: "demo", message: "", ...event });

  show(earlier);
  await expect.poll(() => screen, { timeout: 4000 }).toContain(drawn);
  show({ type: "operation.planned", planned: { "demo-server-1": 1 } });
  show({ type: "step.failed", step });
  await progress.end();
  tell("Error: it did not boot");

  expect(screen).toMatch(/demo-server-1 +0\/1 +boot failed.*Error: it did not boot/s);
});
