import { expect, test } from "vitest";
import { parseManifests } from "./manifests.ts";

const object = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\n`;

test("reads several documents, empty ones and lists", () => {
  const list = JSON.stringify({
    kind: "List",
    items: [{ apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "c" } }],
  });
  const manifests = parseManifests("x.yaml", `# head\n---\n${object("a")}---\n---\n${object("b")}---\n${list}`);
  expect(manifests.map(({ name }) => name)).toEqual(["a", "b", "c"]);
  expect(manifests[1].text).not.toContain("name: a");
});

test("names the line of a fault, and does not quote what may be a Secret", () => {
  expect(() => parseManifests("x.yaml", `${object("a")}---\nkind: Secret\n`)).toThrow(/^x.yaml:4: an object needs/);
  expect(() => parseManifests("x.yaml", "data: [hunter2\n")).toThrow(/^x.yaml:\d: (?!.*hunter2)/s);
});

test.each([
  ["a: b\n  c: d\n", /^x.yaml:1: a key follows another key's value$/],
  [`\`\`\`yaml\n${object("a")}\`\`\`\n`, /^x.yaml:1: a Markdown code fence/],
  [object("a").replace("kind: ", "kind:\u00A0"), /^x.yaml:2: U\+00A0 looks like a space/],
  [object("2024"), /`metadata.name` is missing or wrong$/],
  ["a: *hunter2\n", /^x.yaml:1: (?!.*hunter2).*names no anchor/],
])("has words of its own for %j", (source, words) => {
  expect(() => parseManifests("x.yaml", source)).toThrow(words);
});
