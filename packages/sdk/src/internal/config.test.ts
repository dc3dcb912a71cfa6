import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readConfig } from "./config.ts";

function read(content) {
  const home = mkdtempSync(join(tmpdir(), "quorate-config-"));
  onTestFinished(() => rmSync(home, { recursive: true }));
  writeFileSync(join(home, "config.yaml"), content);
  return readConfig(home);
}

const CLEAN = "version: 1\nevents:\n  days: 7\n  megabytes: 0.5\n";

test.each([
  ["a BOM and CRLF", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
  ["quoted numbers", CLEAN.replace(/[\d.]+/g, '"$&"')],
  ["empty sections", `${CLEAN}nats:\ndrivers:\n`],
])("a config file with %s reads as a clean one", async (_how, content) => {
  expect((await read(content)).events).toEqual({ days: 7, megabytes: 0.5 });
});

test.each([
  ["nats: {listen: 4222}", "nats.listen: must be HOST:PORT"],
  ["nats: {listen: ':4222'}", "nats.listen: must be HOST:PORT"],
  ["nats: {listen: '127.0.0.1:4222', join: {url: n1}}", "nats.join: cannot be given with `listen`"],
  ["drivers: {ssh: /opt/mine}", "cannot replace a built-in driver"],
  ["nats: {listen: '[::1]:4222'}", /IPv4 address, such as 0.0.0.0:4222$/],
  ["nats: {join: {url: n1, password: *secret}}", /^(?!.*secret).*must be in quotes/],
  ["nats: {mirror: 7}", /nats.mirror: must be text$/],
  ["nats: {mirror: here}", "nats.mirror: must be a URL such as"],
  ["events: {days: 0}", "events.days: must be over 0"],
  ["nats: {sever: /x}", 'nats: unknown key "sever"'],
  ["version: 1\n---\nversion: 1", /line 2: a second document begins here$/],
  ["```yaml\nmetrics:\n  listen: a:1\n```", "line 1: a Markdown code fence"],
  ["version: 1\nmetrics:\u00a0{listen: a:1}", "line 2: U+00A0"],
  ["version: 2", "this Quorate reads version 1"],
])("%s is refused with the cause", async (content, cause) => {
  await expect(read(content)).rejects.toThrow(cause);
});
