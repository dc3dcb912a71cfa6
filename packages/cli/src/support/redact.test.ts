import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { redact } from "./redact.ts";

const KEY = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ type: "pkcs8", format: "pem" });
const BODY = KEY.split("\n")[1];

test.each([
  [KEY, BODY],
  [KEY.slice(0, 120), BODY],
  [JSON.stringify({ msg: KEY }), BODY],
  [`data: ${btoa(KEY)}`, btoa(KEY).slice(40, 80)],
  ["joined with abcdef.0123456789abcdef today", "0123456789abcdef"],
  ["Authorization: Bearer hunter2hunter2", "hunter2"],
  ["proxy http://user:hunter2@proxy.test", "hunter2"],
  ["- --oidc-client-secret=hunter2", "hunter2"],
  ['msg="login" password="hunter2 two"', "two"],
  [String.raw`{"msg":"{\"token\":\"hunter2\"}"}`, "hunter2"],
  ["  client-key-data: hunter2", "hunter2"],
  ["    - name: AWS_SECRET_ACCESS_KEY\n      value: hunter2 two", "two"],
  ['{"name": "oidc-client-secret",\n "value": "hunter2"}', "hunter2"],
  ['{"name":"oidc-client-secret","value":"hunter2"}', "hunter2"],
])("removes the secret from %j", (text, secret) => {
  expect(text).toContain(secret);
  expect(redact(text)).not.toContain(secret);
});

test.each([
  "--tls-private-key-file=/etc/kubernetes/pki/apiserver.key",
  "--enable-bootstrap-token-auth=true",
  "failed to fetch token: connection refused",
  "https://172.29.0.11:2379, image@sha256:abc",
  "Error: unknown flag: --no-such-flag",
])("leaves %j", (text) => {
  expect(redact(text)).toBe(text);
});

test("leaves JSON valid", () => {
  const value = {
    extraArgs: [{ name: "a-secret", value: 'x"y' }],
    message: 'token=abc and password="d e"',
    auth: { token: "t" },
    secret: [],
  };
  expect(JSON.parse(redact(JSON.stringify(value, null, 2)))).toMatchObject({
    extraArgs: [{ value: "[removed]" }],
    auth: { token: "[removed]" },
  });
});
