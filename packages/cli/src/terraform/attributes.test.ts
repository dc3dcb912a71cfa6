import { z } from "@quorate/sdk/internal";
import { expect, test } from "vitest";
import { DRIVERS } from "../drivers.ts";
import { attributesJson } from "./attributes.ts";

test("the provider's source has the attributes of today's schema", () =>
  expect(attributesJson(DRIVERS)).toMatchFileSnapshot("../../../../terraform/internal/spec/attributes.json"));

test("gives another driver's settings their types, and takes as JSON what Terraform has no type for", () => {
  const settings = z.object({
    apiURL: z.string(),
    diskGB: z.int(),
    zones: z.array(z.object({ id: z.string() })),
    pools: z.record(z.string(), z.object({ size: z.number() })),
  });
  const attributes = JSON.parse(attributesJson([{ name: "cloud", settings, machineSettings: z.object({}) }]));
  expect(attributes.find(({ name }) => name === "driver").attributes).toMatchObject([
    { name: "api_url", key: "apiURL", type: "string" },
    { name: "disk_gb", key: "diskGB", type: "number" },
    { name: "zones", type: "list", of: { type: "object", attributes: [{ name: "id", type: "string" }] } },
    { name: "pools", type: "json" },
  ]);
});
