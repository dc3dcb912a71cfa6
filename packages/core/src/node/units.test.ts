import { expect, test } from "vitest";
import { service } from "./units.ts";

test("a unit runs Quorate's scripts through the shell, and programs directly", () => {
  const commands = {
    ExecStart: "/etc/quorate/vip a",
    ExecStopPost: "-/etc/quorate/vip clear",
    ExecReload: "-ctr /etc/quorate/a",
  };
  expect(String(service("any", {}, commands).content).match(/^Exec.*/gm)).toEqual([
    "ExecStart=/bin/bash /etc/quorate/vip a",
    "ExecStopPost=-/bin/bash /etc/quorate/vip clear",
    "ExecReload=-ctr /etc/quorate/a",
  ]);
});
