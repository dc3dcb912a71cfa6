import { expect, test } from "vitest";
import { firstFew } from "./abbreviate.ts";

test.each([
  ["", ""],
  ["a", "a"],
  ["abc", "a, b, c"],
  ["abcd", "a, b, c and 1 more"],
  ["abcdefg", "a, b, c and 4 more"],
])("names at most three of %j, and counts the rest", (letters, text) => {
  expect(firstFew([...letters], 3)).toBe(text);
});
