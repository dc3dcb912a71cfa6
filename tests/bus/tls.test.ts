import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { freePort } from "../../packages/sdk/src/index.ts";
import { withoutEngine } from "../support/bus.ts";
import { describeWith } from "../support/needs.ts";
import { run } from "../support/run.ts";
import { ON_DENO, userForSuite, userForTest } from "../support/user.ts";

describeWith(["nats-server", "deno"], "a bus that listens beyond loopback", () => {
  const host = withoutEngine(userForSuite());
  const at = (name) => join(host.folder, name);
  const tls = { certFile: at("bus.crt"), keyFile: at("bus.key"), caFile: at("ca.crt") };
  let listen: string;

  function issue(name, ...more) {
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", at(`${name}.key`)];
    return run("openssl", ["req", "-x509", ...key, "-subj", `/CN=${name}`, "-out", at(`${name}.crt`), ...more]);
  }

  function configure(user, nats) {
    mkdirSync(user.home, { recursive: true });
    user.write("home/config.yaml", { nats });
  }

  beforeAll(async () => {
    listen = `0.0.0.0:${await freePort()}`;
    await Promise.all([issue("ca"), issue("stranger")]);
    const leaf = ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"];
    await issue("bus", "-CA", at("ca.crt"), "-CAkey", at("ca.key"), ...leaf);
  });

  test.each([
    ["no TLS", undefined, /nats\.listen: listening beyond loopback needs `nats\.tls`/],
    ["a key that is missing", { keyFile: at("absent.key") }, /Cannot read an unencrypted key from .*absent\.key/],
    ["another's key", { keyFile: at("stranger.key") }, /stranger\.key is not the key of/],
    [
      "a name that is not in the certificate",
      { host: "bus.example.com" },
      /is for 127\.0\.0\.1, and `nats\.tls\.host`/,
    ],
    ["a CA that nobody knows", { caFile: undefined }, /certificate.*`caFile`/s],
  ])("does not start with %s", async (_fault, change, cause) => {
    configure(host, { listen, tls: change && { ...tls, ...change } });
    const { status, stderr } = await host.try(["daemon", "start"]);
    expect([status > 0, stderr]).toEqual([true, expect.stringMatching(cause)]);
  });

  test.each([
    ["Node", undefined],
    ["Deno", ON_DENO],
  ])("serves the CLI of another home on %s, which starts no daemon of its own", async (runtime, command) => {
    const [near, far] = [withoutEngine(userForTest(command)), withoutEngine(userForTest(command))];
    configure(near, { listen, tls });
    const { env } = await near.json("daemon", "user", "add", "far", "--role", "admin");
    expect(env.QUORATE_URL).toMatch(/^tls:\/\/127\.0\.0\.1:/);
    const ask = (args, more) => far.try([...args, "--json"], { env: { ...env, ...more } });

    const status = JSON.parse((await ask(["daemon", "status"])).stdout);
    expect(status).toMatchObject({ home: near.home, runtime: expect.stringContaining(runtime.toLowerCase()) });
    expect(JSON.parse((await ask(["create", "afar"])).stdout).error.code).toBe("docker-unreachable");
    expect((await near.json("events", "afar")).events).toHaveLength(2);
    expect((await far.try(["daemon", "status"])).status).toBe(1);

    const faultOf = async (args, more) => JSON.parse((await ask(args, more)).stdout).error;
    expect(await faultOf(["list"], { NATS_PASSWORD: "wrong" })).toMatchObject({ code: "unauthorized" });
    expect(await faultOf(["daemon", "logs"])).toMatchObject({ message: expect.stringContaining("own machine") });
    for (const more of [
      { NATS_CA: at("stranger.crt") },
      { QUORATE_URL: env.QUORATE_URL.replace("127.0.0.1", "127.0.0.2") },
    ])
      expect(await faultOf(["list"], more)).toMatchObject({
        code: "bus-unreachable",
        hint: expect.stringContaining("NATS_CA"),
      });
  });

  test("is not stood in for by one without TLS", async () => {
    const plain = userForTest();
    const { env } = await plain.json("daemon", "user", "add", "far", "--role", "admin");
    const { stderr } = await host.try(["list"], {
      env: { ...env, QUORATE_URL: env.QUORATE_URL.replace("nats:", "tls:") },
    });
    expect(stderr).toContain("offers no TLS");
  });
});
