import { expect, test } from "vitest";
import { decodeText } from "./text.ts";

const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");

test.each([
  ["UTF-8 with a BOM", Buffer.from("\uFEFFé\r\nb")],
  ["UTF-16LE", utf16("é\r\nb")],
  ["UTF-16BE", utf16("é\rb").swap16()],
])("decodes %s", (_name, bytes) => {
  expect(decodeText(bytes, "file")).toBe("é\nb");
});

test("keeps a replacement character that the author wrote", () => {
  expect(decodeText(Buffer.from("a\uFFFD"), "file")).toBe("a\uFFFD");
});

test.each([
  ["Latin-1", Buffer.from("a\né", "latin1")],
  ["a NUL", Buffer.from("a\n\0")],
  ["UTF-16 that is cut short", utf16("a\nb").subarray(0, -1)],
])("refuses %s, and names the line", (_name, bytes) => {
  expect(() => decodeText(bytes, "file")).toThrow("file:2: this is not UTF-8 text");
});
