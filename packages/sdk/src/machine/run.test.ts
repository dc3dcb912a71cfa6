import { expect, test } from "vitest";
import { capture, fatalLine } from "./run.ts";

test.each([
  [
    "W0101 00:00:00 token has no CA hash\nerror: 400 Bad Request\nTo see the stack trace of this error execute with --v=5",
    "error: 400 Bad Request",
  ],
  ["E0101 00:00:00 retrying\nF0101 00:00:01 no such file\ngoroutine 1 [running]:", "F0101 00:00:01 no such file"],
  [
    '{"level":"fatal","msg":"bad peer","stacktrace":"main.go"}\n{"level":"warn","msg":"closing"}',
    '{"level":"fatal","msg":"bad peer"}',
  ],
  ["no room\nWARNING: slow disk\n", "no room"],
  ["\n", undefined],
])("finds the fatal line of output %#, not a warning", (output, line) => {
  expect(fatalLine(output)).toBe(line);
});

test("a machine that prints without end cannot fill the memory", async () => {
  const mebibyte = Buffer.alloc(2 ** 20);
  const fleet = {
    async exec(_machine, { stdout }) {
      for (let count = 0; count < 33; count++) stdout.write(mebibyte);
      return { exitCode: 0 };
    },
  };
  await expect(capture(fleet, "cp1", { argv: ["yes"] }, {})).rejects.toThrow("yes printed over 32 MiB on cp1");
});
