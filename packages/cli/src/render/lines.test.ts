import { expect, onTestFinished, test, vi } from "vitest";
import { eventLine, plainProgress } from "./lines.ts";

test("a wait that quotes a long log is one short line, and `events` keeps all of it", () => {
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  const time = new Date().toISOString();
  const message = `waiting for etcd: refused\n${"&Pod{Name:etcd,} ".repeat(60)}`;
  const event = { time, type: "step.progress", step: { id: "a", title: "start etcd", node: "cp1" }, message };
  plainProgress(time).show(event);
  expect(write.mock.calls[0][0]).toMatch(/^\[ {2}0\.0 s\] cp1: start etcd: waiting for etcd: refused .{1,120}…\n$/);
  expect(eventLine(event)).toContain(message);
});
