import { expect, test } from "vitest";
import { unpublishedHint } from "./images.ts";
import driver from "./index.ts";

test.each([
  [undefined, "v1.36.1"],
  ["v1.34", "v1.34.8"],
  ["v1.33.4", "v1.33.4"],
  ["v1.35", "v1.35.5"],
])("for the version %s, picks kindest/node:%s by its digest", (version, tag) => {
  expect(driver.complete({}, version).image).toMatch(new RegExp(`^kindest/node:${tag}@sha256:[0-9a-f]{64}$`));
});

test.each([
  ["v1.36.99", "v1.36.99"],
  ["v1.37", "v1.37.0"],
  ["v1.99.0-rc.1", "v1.99.0-rc.1"],
])("for %s, which has no known digest, picks the tag %s", (version, tag) => {
  expect(driver.complete({}, version).image).toBe(`kindest/node:${tag}`);
});

test("names the way to a patch that kind may not have published", () => {
  expect(unpublishedHint("kindest/node:v1.36.99")).toMatch(/with v1.36, .*upgrade.*v1.36.99/);
  for (const image of [driver.complete({}).image, "kindest/node:v1.99.0", "mine:v1.36.99"])
    expect(unpublishedHint(image)).toBeUndefined();
});

test("refuses an image of kind that is too old, and reads nothing into another's tag", () => {
  for (const image of ["kindest/node:v1.30.13", `mirror:5000/kindest/node:v1.9.1@sha256:${"0".repeat(64)}`])
    expect(() => driver.complete({ image })).toThrow(/kindest\/node.* is too old: the oldest is v1.31/);
  expect(driver.complete({ image: "mine:v1.2.0" }).image).toBe("mine:v1.2.0");
});

test("takes the user's image, unless its tag is of another version", () => {
  expect(driver.complete({ image: "mine:v1.99.0" }, "v1.99.0").image).toBe("mine:v1.99.0");
  expect(() => driver.complete({ image: "mine:v1.34.3" }, "v1.33.4")).toThrow("but the node image is mine:v1.34.3");
});
