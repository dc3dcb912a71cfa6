import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { streamSnapshot } from "./snapshot.ts";

const SUM = "s".repeat(32);
const piece = (blob, remaining) => ({ result: { blob: btoa(blob), remaining_bytes: remaining } });

function read(...messages) {
  const body = messages.map((message) => `${JSON.stringify(message)}\n`).join("");
  const connection = {
    async *stream() {
      for (const part of body.match(/.{1,7}/gs) ?? []) yield Buffer.from(part);
    },
  };
  return streamSnapshot(connection, new AbortController().signal, async ({ bytes, content }) => [
    bytes,
    await text(content),
  ]);
}

test("reads on past the last of the data, to the checksum", async () => {
  expect(await read(piece("abc", "2"), piece("de"), piece(SUM))).toEqual([37, `abcde${SUM}`]);
});

test.each([
  [[piece("abc", "2"), { error: { message: "etcdserver: server stopped" } }], "etcdserver: server stopped"],
  [[piece("abc", "2"), piece("de")], "etcd sent 5 bytes of a snapshot of 37"],
  [[], "etcd's answer is not a snapshot"],
])("fails on a stream that is cut short or ends in an error (%#)", (messages, cause) =>
  expect(read(...messages)).rejects.toThrow(cause),
);
