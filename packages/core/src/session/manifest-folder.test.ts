import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readContent } from "./sources.ts";

test("reads a folder's manifests however they were saved and named", async () => {
  const folder = mkdtempSync(join(tmpdir(), "quorate-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const object = (name) => `apiVersion: v1\r\nkind: ConfigMap\r\nmetadata: {name: ${name}}\r\n`;
  writeFileSync(join(folder, "1.YAML"), Buffer.from(`\uFEFF${object("a")}`, "utf16le"));
  writeFileSync(join(folder, "2.yml"), `${object("b")}data: {mark: "\uFFFD"}`);
  writeFileSync(join(folder, "._2.yml"), "\0");
  const { manifests } = await readContent({ manifests: [folder] });
  expect(manifests.map(({ name }) => name)).toEqual(["a", "b"]);
  expect(manifests[1].text).toContain("\uFFFD");
});
