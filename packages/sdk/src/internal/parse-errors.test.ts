import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { z } from "zod";
import { parseRequest } from "../bus/wire.ts";
import { problemOf } from "../problem.ts";

const request = z.strictObject({
  name: z.string(),
  names: z.array(z.string()).max(1).optional(),
  role: z.enum(["viewer", "admin"]).optional(),
  since: z.iso.datetime().optional(),
});

test.each([
  [{}, "name: is required"],
  [{ name: 1 }, "name: must be text"],
  [{ name: "a", names: ["b", "c"] }, "names: must list at most 1"],
  [{ name: "a", role: "root" }, 'role: must be "viewer" or "admin"'],
  [{ name: "a", since: "today" }, "since: must be a time such as 2026-01-31T12:00:00Z"],
  [{ name: "a", nmae: 1 }, 'unknown key "nmae"'],
])("the request %j is refused with: %s", (json, words) => {
  expect(() => parseRequest(request, json)).toThrow(expect.objectContaining({ message: words }));
});

test("a file's fault that nothing has caught still has its path and a plain cause", async () => {
  const path = `${import.meta.filename}/below`;
  expect((await readFile(path).catch(problemOf)).message).toBe(`${path}: a part of its path is not a folder`);
});
