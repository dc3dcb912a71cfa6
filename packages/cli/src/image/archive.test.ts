import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { archiveOf } from "@quorate/sdk/internal";
import { afterAll, expect, test } from "vitest";
import { imagesIn } from "./archive.ts";
import { fullName } from "./names.ts";

const folder = mkdtempSync(join(tmpdir(), "quorate-test-"));
afterAll(() => rmSync(folder, { recursive: true }));

const SUM = "a".repeat(64);
const archive = (path, listing) => archiveOf([{ path, content: JSON.stringify(listing), mode: 0o644 }]);

function read(bytes) {
  writeFileSync(join(folder, "image.tar"), bytes);
  return imagesIn(join(folder, "image.tar"));
}

test.each([
  ["app", "docker.io/library/app:latest"],
  ["team/app:1", "docker.io/team/app:1"],
  ["docker.io/app", "docker.io/library/app:latest"],
  ["localhost/app", "localhost/app:latest"],
  ["reg:5000/app", "reg:5000/app:latest"],
])("%s is %s to containerd", (name, full) => expect(fullName(name)).toBe(full));

test("finds the names in Docker's archive and in an OCI one", async () => {
  const images = [{ name: "docker.io/library/app:1", id: `sha256:${SUM}` }];
  const annotations = { "io.containerd.image.name": images[0].name };
  expect(
    await read(gzipSync(await archive("/manifest.json", [{ Config: `${SUM}.json`, RepoTags: ["app:1"] }]))),
  ).toEqual(images);
  expect(await read(await archive("/./index.json", { manifests: [{ digest: images[0].id, annotations }] }))).toEqual(
    images,
  );
});

test("says why an archive will not do", async () => {
  const unnamed = await archive("/manifest.json", [{ Config: `${SUM}.json`, RepoTags: null }]);
  await expect(read(unnamed)).rejects.toThrow("no image that has a name");
  for (const bytes of [unnamed.subarray(0, 540), gzipSync(unnamed).subarray(0, 40), "text".repeat(500)])
    await expect(read(bytes)).rejects.toThrow("not a complete tar");
});
