import { expect, test } from "vitest";
import { prepareKernel } from "./kernel.ts";

const settingsFor = (isolation) =>
  prepareKernel(isolation).argv.filter((word) => /^(fs|vm|kernel)\/|conntrack_max$/.test(word));

test("only a machine with a kernel of its own has machine-wide settings raised and put back", () => {
  expect(settingsFor("none")).toContain("fs/inotify/max_user_instances=8192");
  expect([settingsFor("container"), settingsFor("rootless-container")]).toEqual([[], []]);
});
