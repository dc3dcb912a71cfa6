import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { QEMU } from "./programs.ts";

/** A fresh driver, on a machine whose QEMU is this script. */
async function withQemu(script) {
  const folder = mkdtempSync(join(tmpdir(), "quorate-test-"));
  writeFileSync(join(folder, QEMU), `#!/bin/sh\n${script}\n`, { mode: 0o700 });
  vi.stubEnv("PATH", `${folder}${delimiter}${process.env.PATH}`);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  vi.resetModules();
  return { ...(await import("./accelerator.ts")), driver: (await import("./index.ts")).default };
}

describe.runIf(process.platform === "linux" && process.arch === "x64")("the accelerator of a Linux PC", () => {
  test("is KVM where a trial guest runs to its end, unless emulation is chosen", async () => {
    const { acceleratorFor, driver } = await withQemu("exit 0");
    expect([await acceleratorFor("auto"), await driver.patience({})]).toEqual(["kvm", 1]);
    expect([await acceleratorFor("tcg"), await driver.patience({ accel: "tcg" })]).toEqual(["tcg", 5]);
  });

  test.each([
    ["does not open", "echo 'failed to initialize kvm: Permission denied' >&2; exit 1", "Permission denied"],
    ["opens, and a guest then stands still", "exec sleep 60", "a trial guest hangs"],
  ])("is emulation, with more patience, where /dev/kvm %s", async (_what, script, cause) => {
    const { acceleratorFor, driver } = await withQemu(script);
    expect([await acceleratorFor("auto"), await driver.patience({})]).toEqual(["tcg", 5]);
    await expect(acceleratorFor("kvm")).rejects.toMatchObject({
      problem: { code: "no-accelerator", message: expect.stringContaining(cause) },
    });
  });
});
