import { once } from "node:events";
import { createServer } from "node:http";
import { sha256 } from "@quorate/sdk/internal";
import { afterAll, expect, test } from "vitest";
import { download } from "./downloads.ts";

const CONTENT = "kind: Namespace\n";
const server = createServer(({ url }, response) => {
  if (url === "/moved") response.writeHead(302, { location: "/a.yaml" });
  else if (url !== "/a.yaml") response.writeHead(404);
  response.end(CONTENT);
}).listen(0, "127.0.0.1");
await once(server, "listening");
afterAll(() => void server.close());
const at = (path) => `http://127.0.0.1:${server.address().port}${path}`;

test("returns content that matches its checksum, also after a redirect", async () => {
  expect(String(await download(at("/moved"), sha256(CONTENT), 100))).toBe(CONTENT);
});

test.each([
  ["other content", "/a.yaml", sha256("other"), 100, `has the SHA-256 ${sha256(CONTENT)}`],
  ["too much", "/a.yaml", sha256(CONTENT), 5, "over the limit"],
  ["a missing file, without its query", "/b.yaml?token=abc", sha256(CONTENT), 100, "/b.yaml: the server answered 404"],
])("refuses %s", async (_what, path, sum, largest, message) => {
  await expect(download(at(path), sum, largest)).rejects.toMatchObject({
    problem: { refused: true, message: expect.stringContaining(message) },
  });
});
