import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { serving } from "../../../../tests/support/http.ts";
import { sha256 } from "../machine/files.ts";
import { Cache } from "./cache.ts";
import { pullImage } from "./registry.ts";

const CONFIG = '{"architecture":"amd64"}';
const LAYER = "0123456789".repeat(8);
const MANIFEST = JSON.stringify({
  config: { digest: `sha256:${sha256(CONFIG)}` },
  layers: [{ digest: `sha256:${sha256(LAYER)}` }],
});
const LOGIN = `Basic ${btoa("me:secret")}`;

const contentAt = (url) => [CONFIG, LAYER].find((blob) => url.endsWith(sha256(blob))) ?? MANIFEST;
const challenge = (response, realm) =>
  response.writeHead(401, { "www-authenticate": `Bearer realm="${realm}/token"` }).end();
const withLogin = (url) => url.replace("//", "//me:secret@");

async function pull(mirror, arch = "amd64") {
  const folder = mkdtempSync(join(tmpdir(), "quorate-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const call = { signal: new AbortController().signal, progress() {} };
  const image = "registry.test/pause:3.10";
  return readFileSync(await pullImage({ image, arch, mirror }, new Cache(folder, call), call), "utf8");
}

test.each([
  ["a manifest that is cut short", { grant: '{"token":"good"}', manifest: '{"layers": [' }, /not an image's manifest/],
  ["a page for a manifest", { grant: '{"access_token":"good"}', manifest: "<html>" }, /not an image's manifest/],
  ["a page for a token", { grant: "<html>" }, /\/token.*gave no token/],
])("a registry that sends %s fails the download, with the URL", async (_what, { grant, manifest }, message) => {
  const mirror = await serving(({ url, headers }, response) => {
    if (url.startsWith("/token")) return response.end(grant);
    return headers.authorization === "Bearer good" ? response.end(manifest) : challenge(response, mirror);
  });
  await expect(pull(mirror)).rejects.toMatchObject({
    problem: { code: "download-failed", message: expect.stringMatching(message) },
  });
});

test("pulls from a registry that wants the password itself", async () => {
  const mirror = await serving(({ url, headers }, response) =>
    headers.authorization === LOGIN
      ? response.end(contentAt(url))
      : response.writeHead(401, { "www-authenticate": 'Basic realm="mirror"' }).end(),
  );
  expect(await pull(withLogin(mirror))).toContain(LAYER);
  await expect(pull(mirror)).rejects.toMatchObject({ problem: { hint: expect.stringContaining("USER:PASSWORD") } });
});

test("trades the password for a new token whenever one has expired", async () => {
  let token = 0;
  const service = await serving(({ headers }, response) =>
    headers.authorization === LOGIN ? response.end(`{"token":"${token}"}`) : response.writeHead(401).end(),
  );
  const mirror = await serving(({ url, headers }, response) => {
    if (headers.authorization !== `Bearer ${token}`) return challenge(response, service);
    token++;
    response.end(contentAt(url));
  });
  expect(await pull(withLogin(mirror))).toContain(LAYER);
});

test("keeps the password from the token service of a registry that the mirror redirects to", async () => {
  const seen = new Set();
  const upstream = await serving(({ url, headers }, response) => {
    seen.add(headers.authorization);
    return url.startsWith("/token") ? response.end('{"token":"t"}') : challenge(response, upstream);
  });
  const mirror = await serving(({ url }, response) => response.writeHead(307, { location: upstream + url }).end());
  await expect(pull(withLogin(mirror))).rejects.toThrow("HTTP 401");
  expect([...seen]).toEqual([undefined]);
});

test("resumes a layer for as long as each transfer brings more, also after HTTP 503", async () => {
  const starts = [];
  const mirror = await serving(({ url, headers }, response) => {
    if (contentAt(url) !== LAYER) return response.end(contentAt(url));
    const from = Number(headers.range?.match(/\d+/)[0] ?? 0);
    if (starts.push(from) === 2) return response.writeHead(503).end();
    response.writeHead(from > 0 ? 206 : 200, { "content-length": LAYER.length - from });
    response.write(LAYER.slice(from, from + 10), () => setTimeout(() => response.destroy(), 100));
  });
  expect(await pull(mirror)).toContain(LAYER);
  expect(starts.at(-1)).toBe(70);
});

test("gives up on a layer whose transfers bring nothing", async () => {
  const mirror = await serving(({ url }, response) => {
    if (contentAt(url) !== LAYER) return response.end(contentAt(url));
    response.writeHead(200, { "content-length": LAYER.length }).flushHeaders();
    setTimeout(() => response.destroy(), 50);
  });
  await expect(pull(mirror)).rejects.toMatchObject({ problem: { code: "download-failed" } });
});

test("does not show the password when a layer is not what its digest says", async () => {
  const mirror = await serving(({ url }, response) => response.end(contentAt(url).replace(LAYER, "other")));
  await expect(pull(withLogin(mirror))).rejects.toMatchObject({
    problem: { code: "bad-checksum", message: expect.stringMatching(`^${mirror}/v2/`) },
  });
});

test("refuses an image of another architecture", async () => {
  const mirror = await serving(({ url }, response) => response.end(contentAt(url)));
  await expect(pull(mirror, "arm64")).rejects.toThrow("registry.test/pause:3.10 is for amd64, and not for arm64");
});
