import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { faultInPatch, patched } from "./containerd-patches.ts";

const CONFIG = 'version = 2\n[plugins."a.b"]\nkept = "yes"\nlist = [1, 2]\nratio = 1.0\n';

test("merges tables in order, replaces lists, and skips a patch for another version", () => {
  const patches = [
    '[plugins."a.b"]\nlist = [3]\nn = 1',
    'version = 2\nplugins."a.b".n = 2',
    "version = 3\nroot = '/r'",
  ];
  expect(parse(patched(CONFIG, patches))).toEqual({
    version: 2,
    plugins: { "a.b": { kept: "yes", list: [3], ratio: 1, n: 2 } },
  });
});

test("keeps floats and whole numbers apart", () => {
  expect(patched(CONFIG, [])).toMatch(/^version = 2$.*^ratio = 1\.0$/ms);
});

test("refuses a registry's settings and bad TOML, and quotes neither", () => {
  expect(faultInPatch('[plugins.cri.registry.configs.r.auth]\npassword = "hunter2"').join()).toMatch(
    /^(?!.*hunter2).*`registries`/,
  );
  expect(faultInPatch("a = hunter2").join()).toMatch(/^(?!.*hunter2)is not TOML from its line 1/);
  expect(faultInPatch(CONFIG)).toBeUndefined();
});
