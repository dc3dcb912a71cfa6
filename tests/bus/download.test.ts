import { createHash } from "node:crypto";
import { chmodSync, copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { NATS_VERSION, releaseName } from "../../packages/core/src/bus/nats-program.ts";
import { serving } from "../support/http.ts";
import { describeWith } from "../support/needs.ts";
import { run } from "../support/run.ts";
import { userForTest } from "../support/user.ts";

/** A user with no usable nats-server, and a mirror with a password that serves this machine's as a release. */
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
  const mirror = await serving(({ url, headers }, response) => {
    requests.push(url);
    if (headers.authorization !== `Basic ${btoa("me:secret")}`) return response.writeHead(401).end();
    response.writeHead(files[url] ? 200 : 404).end(files[url]);
  });

  mkdirSync(user.home);
  writeFileSync(join(user.home, "config.yaml"), `nats:\n  mirror: ${mirror.replace("//", "//me:secret@")}/\n`);
  chmodSync(user.write("nats-server", "#!/bin/sh\necho 'nats-server: v2.12.5'\n"), 0o755);
  Object.assign(user.env, { PATH: user.folder, NO_PROXY: "127.0.0.1", no_proxy: "127.0.0.1" });
  return { user, requests };
}

describeWith(["nats-server"], "a daemon that finds only a flawed nats-server", () => {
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

  test("says what to do when the mirror lacks it, without the password", async () => {
    const { user } = await withMirror(() => undefined);
    const { status, stderr } = await user.try(["list"]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/HTTP 404.*\n.*Install a current nats-server/)]);
    expect(stderr + (await user.quorate("daemon", "logs"))).not.toContain("secret");
  });

  test("runs an earlier download while the release is out of reach", async () => {
    const { user } = await withMirror(() => undefined);
    mkdirSync(join(user.home, "bin"));
    copyFileSync(join(user.folder, releaseName(), "nats-server"), join(user.home, "bin", "nats-server-v2.10.29"));
    expect(await user.try(["list"])).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/using the earlier .*v2.10.29.*HTTP 404/),
    });
  });
});
