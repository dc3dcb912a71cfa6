import { expect, test } from "vitest";
import { addFieldRules, FIELDS } from "./fields.ts";
import { specJsonSchema } from "./schema.ts";
import { dotted, knownKeys } from "./unknown-key.ts";

test("the JSON Schema has the rule of every key, for servers and agents alike", () => {
  const schema = specJsonSchema();
  addFieldRules(schema);
  const rules = [...knownKeys(schema)].flatMap(({ parent, key, schema }) =>
    schema["x-quorate"] ? [[dotted(parent, key), schema["x-quorate"]]] : [],
  );
  const expected = Object.entries(FIELDS).flatMap(([path, rule]) =>
    ["servers[", "agents["].map((role) => [path.replace("nodes[", role), rule]),
  );
  expect(Object.fromEntries(rules)).toEqual(Object.fromEntries(expected));
});
