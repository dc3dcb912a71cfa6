import { fileURLToPath } from "node:url";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { bucketOf } from "./bucket.ts";

const KEY = { AWS_ACCESS_KEY_ID: "THEKEYID", AWS_SECRET_ACCESS_KEY: "the-secret" };
const SHELL = { ...KEY, AWS_ENDPOINT_URL: "https://shell.test", AWS_REGION: "shell" };
const UNSET = ["AWS_ENDPOINT_URL_S3", "AWS_SESSION_TOKEN"];

beforeEach(() => {
  for (const name of [...Object.keys(SHELL), ...UNSET]) vi.stubEnv(name, SHELL[name]);
});
afterEach(() => vi.unstubAllEnvs());

const specAt = (host, credentialsFile = "/lost/s3.env") => ({
  snapshots: { s3: { endpoint: `https://${host}.test`, bucket: "backups", region: host, credentialsFile } },
});
const daemonWith = (spec) => ({ request: async () => ({ clusters: spec ? [{ name: "demo" }] : [], spec }) });
const URL_OF_ONE = "s3://backups/prod/one.tar";

test.each([
  ["shell", {}, undefined, undefined],
  ["stored", {}, undefined, specAt("stored")],
  ["file", {}, specAt("file"), specAt("stored")],
  ["flag", { "s3-endpoint": "https://flag.test", "s3-region": "flag" }, specAt("file"), undefined],
])("takes the %s settings, and the shell's key in place of a lost file", async (winner, flags, file, stored) => {
  expect(await bucketOf(daemonWith(stored), URL_OF_ONE, flags, file)).toMatchObject({
    from: { endpoint: `https://${winner}.test`, region: winner, bucket: "backups" },
    key: "prod/one.tar",
    secrets: KEY,
  });
});

test("leaves a cluster's own key to the daemon, and uses it for no other bucket or service", async () => {
  const exists = fileURLToPath(import.meta.url);
  const daemon = daemonWith(specAt("stored", exists));
  const keyFor = async (url, flags = {}) => {
    const { from, secrets } = await bucketOf(daemon, url, flags, undefined);
    return [from.credentialsFile, secrets];
  };
  expect(await keyFor(URL_OF_ONE)).toEqual([exists, undefined]);
  expect(await keyFor("s3://another/one.tar")).toEqual([undefined, KEY]);
  expect(await keyFor(URL_OF_ONE, { "s3-endpoint": "https://flag.test" })).toEqual([undefined, KEY]);
});

test("names a setting that is wrong", async () => {
  const asked = bucketOf(daemonWith(), URL_OF_ONE, { "s3-endpoint": "minio:9000" }, undefined);
  await expect(asked).rejects.toThrow("the endpoint must be a URL");
});
