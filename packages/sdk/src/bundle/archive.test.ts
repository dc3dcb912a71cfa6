import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { writeArchive } from "./archive.ts";

test("an archive whose source is missing names that file, and leaves nothing behind", async () => {
  const folder = mkdtempSync(join(tmpdir(), "quorate-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const source = join(folder, "kubelet");
  const entries = [
    { name: "a", content: "a" },
    { name: "b", source },
  ];
  await expect(writeArchive(join(folder, "bundle.tar"), entries)).rejects.toThrow(`${source}: there is no such file`);
  expect(readdirSync(folder)).toEqual([]);
});
