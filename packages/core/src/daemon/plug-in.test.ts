import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { problem } from "@quorate/sdk/internal";
import { expect, onTestFinished, test } from "vitest";
import { lineOf } from "./host-orders.ts";
import { PlugIn } from "./plug-in.ts";

function printing(lines, logged = []) {
  const folder = mkdtempSync(join(tmpdir(), "quorate-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const host = join(folder, "host.mjs");
  writeFileSync(host, `console.log(${JSON.stringify(lines.join("\n"))});`);
  return new PlugIn(pathToFileURL(host), { name: "rack" }, { info: (_fields, line) => logged.push(line) });
}

test("a line that only begins like a report is logged, and the driver still loads", async () => {
  const broken = [lineOf({}).slice(0, -1), lineOf(null)];
  const logged = [];
  await printing([...broken, lineOf({})], logged).loaded;
  expect(logged).toEqual(broken);
});

test("a reported error is why the driver did not load", async () => {
  const { loaded } = printing([lineOf({ error: problem("bad-driver", "no licence") })]);
  await expect(loaded).rejects.toMatchObject({
    problem: { code: "bad-driver", message: expect.stringContaining("no licence") },
  });
});
