import { createHash } from "node:crypto";
import { PassThrough, Writable } from "node:stream";
import { generateX25519Identity, identityToRecipient } from "age-encryption";
import { expect, test } from "vitest";
import { savedCluster } from "../store/record.fixture.ts";
import { fileOf } from "./archive.ts";
import { sendSnapshot } from "./send.ts";

test.each([{}, { recipients: [await identityToRecipient(await generateX25519Identity())] }])(
  "a snapshot that fails etcd's checksum is reported, and never ends: %j",
  async (encryption) => {
    const file = new PassThrough().resume();
    const taken = {
      record: await savedCluster({ name: "demo" }),
      takenAt: new Date().toISOString(),
      reason: "request",
      revision: 1,
      encryption,
    };
    await expect(sendSnapshot({ ...taken, database: fileOf("x".repeat(100)) }, file)).rejects.toMatchObject({
      problem: { code: "snapshot-damaged" },
    });
    expect([file.writableEnded, file.destroyed]).toEqual([false, false]);
  },
);

test("a snapshot counts as sent only once a slow client has taken all of it", async () => {
  const file = new Writable({ highWaterMark: 2 ** 20, write: (_chunk, _encoding, done) => void setTimeout(done, 1) });
  const database = fileOf(Buffer.concat([Buffer.from("data"), createHash("sha256").update("data").digest()]));
  const about = { takenAt: new Date().toISOString(), reason: "request", revision: 1, encryption: {} };
  await sendSnapshot({ ...about, record: await savedCluster(), database }, file);
  expect(file.writableFinished).toBe(true);
});
