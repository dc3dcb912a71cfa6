import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { pullImage } from "./registry.ts";

async function pullFrom({ manifest, grant }) {
  const server = createServer(({ url, headers }, response) => {
    if (url.startsWith("/token")) return response.end(grant);
    if (headers.authorization === "Bearer good") return response.end(manifest);
    response.writeHead(401, { "www-authenticate": `Bearer realm="http://${headers.host}/token"` }).end();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  const mirror = `http://127.0.0.1:${server.address().port}`;
  return pullImage({ image: "registry.test/pause:3.10", arch: "amd64", mirror }, {}, new AbortController().signal);
}

test.each([
  ["a manifest that is cut short", { grant: '{"token":"good"}', manifest: '{"layers": [' }, /not an image's manifest/],
  ["a page for a manifest", { grant: '{"access_token":"good"}', manifest: "<html>" }, /not an image's manifest/],
  ["a page for a token", { grant: "<html>" }, /\/token.*gave no token/],
])("a registry that sends %s fails the download, with the URL", async (_what, answers, message) => {
  await expect(pullFrom(answers)).rejects.toMatchObject({
    problem: { code: "download-failed", message: expect.stringMatching(message) },
  });
});
