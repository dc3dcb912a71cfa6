import { generateX25519Identity, identityToRecipient } from "age-encryption";
import { expect, test } from "vitest";
import { z } from "zod";
import { checkSpec } from "./check.ts";

const driver = { name: "docker", supplies: "equipped", settings: z.object({}), machineSettings: z.object({}) };
const issuesOf = (snapshots, stored) =>
  checkSpec({ name: "demo", snapshots }, { driver, names: ["docker"] }, stored).issues;
const recipients = [await identityToRecipient(await generateX25519Identity())];
const s3 = { endpoint: "https://s3.example.com", bucket: "backups", credentialsFile: "/s3.env" };

test.each([{ s3 }, { folder: "/mnt/backups" }])("%j needs recipients, which a stored spec may have", (snapshots) => {
  const path = ["snapshots", ...Object.keys(snapshots)];
  expect(issuesOf(snapshots)).toMatchObject([{ path, hint: expect.stringContaining("age-keygen -o key.txt") }]);
  expect(issuesOf({ ...snapshots, recipients })).toBeUndefined();
  expect(issuesOf(snapshots, { name: "demo" })).toBeUndefined();
});

test.each([
  ["bucket", "s3://backups"],
  ["bucket", "backups/prod"],
  ["prefix", "/prod"],
  ["prefix", "prod/../other"],
  ["prefix", "prod//"],
  ["endpoint", "s3.example.com"],
  ["credentialsFile", undefined],
])("refuses the %s %j", (key, value) => {
  expect(issuesOf({ recipients, s3: { ...s3, [key]: value } })).toMatchObject([{ path: ["snapshots", "s3", key] }]);
});
