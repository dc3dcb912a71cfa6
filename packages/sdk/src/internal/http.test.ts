import { expect, test } from "vitest";
import { serving } from "../../../../tests/support/http.ts";
import { bodyOf, httpGet, mirrorUrl } from "./http.ts";

const { signal } = new AbortController();
const read = async (url, options) => String(await bodyOf(url, await httpGet(url, signal, options)));
const withLogin = (url, login) => url.replace("//", `//${login}@`);

test.each([
  ["me:secret", "me:secret"],
  ["me%40example.com:a%2Fb%23c", "me@example.com:a/b#c"],
  ["me:a@b:100%", "me:a@b:100%"],
  ["token", "token:"],
])("logs in with the %s of a URL", async (login, sent) => {
  const url = await serving(({ headers }, response) => response.end(headers.authorization));
  expect(await read(withLogin(url, login))).toBe(`Basic ${btoa(sent)}`);
});

test("keeps a login from the other server that a redirect leads to", async () => {
  const other = await serving(({ headers }, response) => response.end(headers.authorization ?? "none"));
  const url = await serving((_, response) => response.writeHead(302, { location: other }).end());
  expect(await read(withLogin(url, "me:secret"))).toBe("none");
});

test.each([
  ["refuses it", (_, response) => response.writeHead(401).end()],
  ["hangs up", (_, response) => response.destroy()],
  ["breaks off", (_, response) => response.write("half", () => response.destroy())],
])("does not show the password when the server %s", async (_what, answer) => {
  const url = await serving(answer);
  const { problem } = await read(withLogin(url, "me:se@cret")).catch((error) => error);
  expect(problem).toMatchObject({ code: "download-failed", message: expect.stringContaining(`${url}: `) });
  expect(JSON.stringify(problem)).not.toContain("cret");
});

test.each(["https://me:12/secret@host", "https://me:#secret@host", "https://me:secret@", "ftp://me:secret@host"])(
  "refuses the mirror %s without quoting it",
  (url) => expect(mirrorUrl.safeParse(url).error?.issues[0]?.message).toMatch(/^must (?!.*secret)/),
);

test.each([
  [429, () => "1", 1000],
  [503, () => new Date(Date.now() + 2100).toUTCString(), 1000],
  [502, () => "soon", 500],
])("asks again after HTTP %i, no sooner than it is told to, and says so", async (status, after, leastMs) => {
  const [times, told] = [[], []];
  const url = await serving((_, response) =>
    times.push(Date.now()) > 1 ? response.end("here") : response.writeHead(status, { "retry-after": after() }).end(),
  );
  expect(await read(withLogin(url, "me:secret"), { progress: (message) => told.push(message) })).toBe("here");
  expect(times[1] - times[0]).toBeGreaterThan(leastMs - 20);
  expect(told).toEqual([expect.stringMatching(`^127.0.0.1:\\d+ answers HTTP ${status}: trying again in`)]);
});

test.each([
  [404, {}, 1, /HTTP 404$/],
  [429, { "retry-after": "3600" }, 1, /HTTP 429, and it asks for a pause of 60 min$/],
  [500, {}, 2, /HTTP 500$/],
])("gives up on HTTP %i %o", async (status, headers, tries, message) => {
  let asked = 0;
  const url = await serving((_, response) => ++asked && response.writeHead(status, headers).end());
  await expect(read(url, { patienceMs: 1000 })).rejects.toThrow(message);
  expect(asked).toBe(tries);
});

test("a pause ends when the download is cancelled", async () => {
  const url = await serving((_, response) => response.writeHead(429, { "retry-after": "200" }).end());
  const controller = new AbortController();
  const progress = () => controller.abort(new Error("cancelled"));
  await expect(httpGet(url, controller.signal, { progress })).rejects.toThrow("cancelled");
});
