import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { IDENTITY_SECRET } from "@quorate/sdk/internal";
import { expect, onTestFinished, test } from "vitest";
import { resolveSnapshot } from "./resolve.ts";

const [FIRST, SECOND] = ["AGE-SECRET-KEY-1FIRST", "AGE-SECRET-KEY-1SECOND"];
const FILE = `# created: 2026-01-05\n# public key: age1abc\n${FIRST}\n\n# AGE-SECRET-KEY-1RETIRED\n${SECOND}\n`;

async function sentFor(content) {
  const folder = mkdtempSync(join(tmpdir(), "quorate-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const identity = join(folder, "key.txt");
  writeFileSync(identity, content);
  const sent = {};
  const request = async (_method, { secrets }) => Object.assign(sent, secrets) && { snapshots: [{ id: "one" }] };
  await resolveSnapshot({ request }, "demo", "one", { identity });
  return sent[IDENTITY_SECRET];
}

test.each([
  ["age-keygen", FILE],
  ["Notepad", `\uFEFF${FILE.replaceAll("\n", "\r\n")}`],
  ["PowerShell", Buffer.from(`\uFEFF${FILE}`, "utf16le")],
])("sends each key in an identity file from %s", async (_writer, content) => {
  expect(await sentFor(content)).toBe(`${FIRST} ${SECOND}`);
});

test("refuses a file with no private key, and does not quote it", async () => {
  await expect(sentFor("age1abc\n")).rejects.toThrow(/^\S+key.txt holds no age private key$/);
});

test("knows a damaged snapshot by its file, whatever the daemon's message says", async () => {
  const unreadable = [{ message: "unlike /two.tar", findings: [{ file: "/snapshots/demo/one.tar" }] }];
  const client = { request: async () => ({ snapshots: [], unreadable }) };
  expect(await resolveSnapshot(client, "demo", "one", {})).toBe("one");
  await expect(resolveSnapshot(client, "demo", "two", {})).rejects.toThrow("neither a regular file nor a snapshot");
});
