// Reads another tool's file, or flags alone, as `create` does.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, vi } from "vitest";
import { Draft } from "../file/draft.ts";
import { readClusterFile } from "../file/read.ts";

export const folder = mkdtempSync(join(tmpdir(), "quorate-test-"));
afterAll(() => rmSync(folder, { recursive: true }));
vi.spyOn(process.stderr, "write").mockReturnValue(true);

export const KIND = "kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\n";
export const K3D = "kind: Simple\napiVersion: k3d.io/v1alpha5\n";

export function read(content, flags = {}) {
  writeFileSync(join(folder, "theirs.yaml"), content);
  return readClusterFile(join(folder, "theirs.yaml"), { SITE: "/srv/site" }, flags);
}

export const specOf = async (content, flags = {}) =>
  new Draft(content && (await read(content, flags)), flags).check("new");

export async function faultsOf(content, flags) {
  const { problem } = await specOf(content, flags).then(
    () => expect.unreachable("it was accepted"),
    (error) => error,
  );
  return problem.findings.map(({ line, path, message, hint }) =>
    [line, `${path}:`, message, hint].filter(Boolean).join(" "),
  );
}
