import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { redact } from "./events.ts";

const key = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ format: "pem", type: "sec1" });

test.each([
  [`read ${key}.`, "read [redacted]\n."],
  [`cut short: ${key.slice(0, 80)}`, "cut short: [redacted]"],
  ["token abcdef.0123456789abcdef expired", "token [redacted] expired"],
  ["server.kubernetesapiend.example.com", "server.kubernetesapiend.example.com"],
])("takes keys and tokens, and nothing else, out of message %#", (message, safe) => {
  expect(redact(message)).toBe(safe);
});
