import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { redact, redacted, redactedJson } from "./redact.ts";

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
  ["dial postgres://user:p@hunter2@db.test/app", "hunter2"],
  ["clone https://ghp_hunter2hunter2hunter2@git.test/a", "hunter2"],
  ["GET https://s3.test/a?X-Amz-Signature=hunter2", "hunter2"],
  ["login failed with password: hunter2, giving up", "hunter2"],
  ["ran vault --token hunter2 status", "hunter2"],
  ["config {Username:me Password:hunter2}", "hunter2"],
  ["password: hunter", "hunter"],
  ["user: me\npassword: hunter two", "two"],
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
  "auth: its Node is not Ready",
  "server.kubernetesapiend.example.com",
  "ssh://deploy@host1",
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

test("redacts a reply's words, and none of its data", () => {
  const replyWith = (words) => ({
    kubeconfig: "client-key-data: abc",
    spec: { labels: { notes: "token=abc" } },
    problems: [words],
    nodes: [{ problem: words, ready: false }],
    operation: { error: { message: words, hint: words, findings: [{ message: words }] } },
  });
  expect(redacted(replyWith("token=abc"))).toEqual(replyWith("token=[removed]"));
});

test("redacts a log's line, whatever its escapes", () => {
  const line = JSON.stringify({ msg: 'said password="a\\"b" and\n token: c', err: { password: "d" }, pid: 1 });
  expect(JSON.parse(redactedJson(line))).toEqual({
    msg: 'said password="[removed]" and\n token: [removed]',
    err: { password: "[removed]" },
    pid: 1,
  });
});

test.each(["a", " ", "-", "\n", "token: ", "://a:", "name: secret "])("takes a moment for 200 kB of %j", (unit) => {
  const began = performance.now();
  redact(unit.repeat(200_000 / unit.length));
  expect(performance.now() - began).toBeLessThan(4000);
});
