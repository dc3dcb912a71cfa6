import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { importOnto } from "./import-archive.ts";

test("the other nodes get the whole archive when one is down, and one stops reading", async () => {
  const chunks = Array.from({ length: 40 }, (_, index) => Buffer.alloc(2 ** 17, index));
  const received = {};
  const exec = async (node, { stdin, stderr }) => {
    if (node === "down") throw new Error("down's container is exited");
    if (node === "full") {
      await new Promise((resolve) => setTimeout(resolve, 50));
      stderr.write("ctr: no space left on device\n");
      return { exitCode: 1 };
    }
    received[node] = Buffer.concat(await stdin.toArray()).equals(Buffer.concat(chunks));
    return { exitCode: 0 };
  };
  const call = { signal: new AbortController().signal };
  expect(await importOnto({ exec }, ["down", "first", "full", "second"], Readable.from(chunks), call)).toEqual({
    down: "down's container is exited",
    full: "Importing failed on full with exit status 1: ctr: no space left on device",
  });
  expect(received).toEqual({ first: true, second: true });
});
