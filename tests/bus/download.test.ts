import { createHash } from "node:crypto";
import { once } from "node:events";
import { chmodSync, copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { NATS_VERSION, releaseName } from "../../packages/core/src/bus/nats-download.ts";
import { describeWith } from "../support/needs.ts";
import { run } from "../support/run.ts";
import { userForTest } from "../support/user.ts";

/** A user with no usable nats-server, and a mirror that serves this machine's as a release. */
async function withMirror(tamper = (archive) => archive) {
  const user = userForTest();
  const file = `${releaseName()}.tar.gz`;
  mkdirSync(join(user.folder, releaseName()));
  copyFileSync(await run("sh", ["-c", "command -v nats-server"]), join(user.folder, releaseName(), "nats-server"));
  await run("tar", ["-czf", file, releaseName()], { cwd: user.folder });
  const archive = readFileSync(join(user.folder, file));
  const sums = `${"0".repeat(64)}  ${file}.sbom\n${createHash("sha256").update(archive).digest("hex")}  ${file}\n`;
  const files = { [`/${NATS_VERSION}/SHA256SUMS`]: sums, [`/${NATS_VERSION}/${file}`]: tamper(archive) };

  const requests = [];
  const server = createServer(({ url }, response) => {
    requests.push(url);
    response.writeHead(files[url] ? 200 : 404).end(files[url]);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");

  mkdirSync(user.home);
  writeFileSync(join(user.home, "config.yaml"), `nats:\n  mirror: http://127.0.0.1:${server.address().port}/\n`);
  chmodSync(user.write("nats-server", "#!/bin/sh\necho 'nats-server: v2.9.10'\n"), 0o755);
  Object.assign(user.env, { PATH: user.folder, NO_PROXY: "127.0.0.1", no_proxy: "127.0.0.1" });
  return { user, requests };
}

describeWith(["nats-server"], "a daemon that finds only an old nats-server", () => {
  test("downloads the release once, and runs it", async () => {
    const { user, requests } = await withMirror();
    expect(await user.try(["list"])).toMatchObject({
      status: 0,
      stderr: expect.stringContaining(`downloading nats-server ${NATS_VERSION}`),
    });
    await user.quorate("daemon", "stop");
    await user.quorate("list");
    expect(requests).toHaveLength(2);
  });

  test("refuses an archive that does not match the published sum", async () => {
    const { user } = await withMirror((archive) => Buffer.concat([archive, Buffer.alloc(1)]));
    expect(await user.try(["list"])).toMatchObject({ status: 1, stderr: expect.stringContaining("[bad-checksum]") });
    expect(existsSync(join(user.home, "bin"))).toBe(false);
  });

  test("says what to do when the mirror lacks it", async () => {
    const { user } = await withMirror(() => undefined);
    expect(await user.try(["list"])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/HTTP 404.*\n.*Install nats-server/),
    });
  });
});
