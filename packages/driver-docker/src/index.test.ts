import { expect, test } from "vitest";
import driver from "./index.ts";

test.each([
  [undefined, "v1.36.1"],
  ["v1.34", "v1.34.8"],
  ["v1.33.4", "v1.33.4"],
  ["v1.35", "v1.35.5"],
])("for the version %s, picks kindest/node:%s by its digest", (version, tag) => {
  expect(driver.complete({}, version).image).toMatch(new RegExp(`^kindest/node:${tag}@sha256:[0-9a-f]{64}$`));
});

test("guesses no image for a version that it does not know, and takes the user's", () => {
  expect(() => driver.complete({}, "v1.99.0")).toThrow("knows no kindest/node image");
  expect(driver.complete({ image: "mine:v1.99.0" }, "v1.99.0").image).toBe("mine:v1.99.0");
  expect(() => driver.complete({ image: "mine:v1.34.3" }, "v1.33.4")).toThrow("but the node image is mine:v1.34.3");
});
