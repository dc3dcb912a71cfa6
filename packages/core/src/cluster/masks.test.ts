import { expect, test } from "vitest";
import { changesBetween } from "./diff.ts";
import { masked, unmasked } from "./masks.ts";
import { withDefaults } from "./merge-spec.ts";

const specWith = (secret) =>
  withDefaults({
    name: "demo",
    driver: { env: { SITE: `${secret} 1` } },
    agents: [{ machine: { env: { file: `${secret} 2` } } }],
    files: [
      { path: "/a", content: `${secret} 3` },
      { path: "/b", content: `${secret} 4` },
    ],
    manifests: [
      { name: "a", content: `${secret} 5` },
      { name: "b", content: `${secret} 6` },
    ],
  });

test("shows no variable's value and no inline content, in a spec or in its changes", () => {
  const changes = changesBetween(specWith("hunter2"), specWith("hunter3"));
  expect(changes).toHaveLength(6);
  expect(JSON.stringify([masked(specWith("hunter2")), changes])).not.toContain("hunter");
});

test("gives each mask its own content back, after an entry before it is removed", () => {
  const stored = specWith("hunter2");
  const trimmed = (spec) => ({ ...spec, files: spec.files.slice(1), manifests: spec.manifests.slice(1) });
  expect(unmasked(trimmed(masked(stored)), stored)).toEqual(trimmed(stored));
});
