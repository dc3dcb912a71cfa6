import { expect, test } from "vitest";
import { NATS_VERSION } from "./nats-program.ts";
import { whyNotNats } from "./nats-version.ts";

test.each(["2.10.27", "2.11.15", "2.12.6", "2.14.0", "3.0.0", NATS_VERSION])("accepts nats-server %s", (version) => {
  expect(whyNotNats(`nats-server: ${version}\n`)).toBeUndefined();
});

test.each([
  ["v2.9.25", "2.10.27"],
  ["v2.10.26", "2.10.27"],
  ["v2.11.14", "2.11.15"],
  ["v2.12.0-preview.1", "2.12.6"],
  ["v2.12.5", "2.12.6"],
  ["unknown", "2.10.27"],
])("refuses nats-server %s, and names %s", (version, least) => {
  expect(whyNotNats(`nats-server: ${version}\n`)).toContain(`${least} or later is needed`);
});
