import { expect, test } from "vitest";
import driver from "./index.ts";
import { settings, sizesOf } from "./settings.ts";

const imageSum = "a".repeat(64);

test("a node's sizes are its own, or else the cluster's, or else the defaults", () => {
  expect(sizesOf({ memory: "1.5G", cpus: 4 }, { cpus: 1 })).toEqual({ cpus: 1, memoryMiB: 1536, diskMiB: 20_480 });
});

test.each([
  [{ memory: 2048 }, "must be a size such as 512MiB"],
  [{ disk: "0GiB" }, "must be a size such as 512MiB"],
  [{ memory: "2G,slots=4" }, "must be a size such as 512MiB"],
  [{ imageUrl: "file:///cloud.img" }, "must be an http:// or https:// URL"],
  [{ imageUrl: "https://me:secret@example.com/cloud.img" }, "must not hold a user or a password"],
  [{ imageSum: `sha512:${imageSum}` }, "must be a SHA-256 or a SHA-512"],
])("%j is refused", (given, message) => {
  expect(settings.safeParse(given).error.issues).toMatchObject([{ message: expect.stringContaining(message) }]);
});

test.each([
  [{}, "needs a cloud image"],
  [{ imageUrl: "https://example.com/cloud.img" }, "needs `driver.imageSum`"],
  [{ image: "/cloud.img", imageSum }, "cannot be given with"],
])("%j does not name one image", (given, message) => {
  expect(() => driver.complete(given)).toThrow(message);
});
