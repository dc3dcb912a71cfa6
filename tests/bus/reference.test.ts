// The reference tables come from the schemas. `npx vitest run reference --update` writes them.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { z } from "zod";
import { DRIVERS } from "../../packages/cli/src/drivers.ts";
import { dotted, knownKeys, protocol, specJsonSchema } from "../../packages/sdk/src/internal.ts";

async function expectTable(name, head, rows) {
  const path = fileURLToPath(new URL(`../../docs/${name}`, import.meta.url));
  const table = [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |\n`).join("");
  const page = readFileSync(path, "utf8").replace(/(?<=<!-- generated -->\n).*(?=<!-- end -->)/s, () => table);
  await expect(page).toMatchFileSnapshot(path);
}

test("the cluster file's reference lists every described key", async () => {
  const keys = [...knownKeys(specJsonSchema(...DRIVERS))].filter(
    ({ parent, schema }) => schema.description && !parent.startsWith("agents"),
  );
  await expectTable(
    "cluster-file.md",
    ["Key", "Meaning"],
    keys.map(({ parent, key, schema }) => [`\`${dotted(parent, key)}\``, schema.description]),
  );
});

test("the bus's reference lists every request", async () => {
  const fields = (schema) => {
    const { properties, required = [] } = z.toJSONSchema(schema, { io: "input" });
    return Object.keys(properties)
      .map((key) => `\`${key}${required.includes(key) ? "" : "?"}\``)
      .join(", ");
  };
  const rows = Object.entries(protocol).map(([method, { request, reply }]) => [
    `\`${method}\``,
    fields(request),
    fields(reply),
  ]);
  await expectTable("bus.md", ["Subject", "Request", "Reply"], rows);
});
