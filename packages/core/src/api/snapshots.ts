import { createReadStream } from "node:fs";
import { addAbortSignal } from "node:stream";
import { pipeline } from "node:stream/promises";
import { PASSPHRASE_SECRET, refusal, SNAPSHOT_WITHIN_MS, sha256Of, within } from "@quorate/sdk/internal";
import type { SnapshotFolder } from "../snapshots/folder.ts";
import { sendSnapshot } from "../snapshots/send.ts";
import type { Snapshots } from "../snapshots/snapshots.ts";
import type { Handlers, ServeStream } from "./handlers.ts";

export function snapshotHandlers(
  snapshots: Snapshots,
  files: SnapshotFolder,
  serveStream: ServeStream,
): Partial<Handlers> {
  return {
    async "snapshot.save"({ name, recipients, secrets }) {
      const encryption = { recipients, passphrase: secrets?.[PASSPHRASE_SECRET] };
      return {
        snapshot: await within(SNAPSHOT_WITHIN_MS, undefined, (signal) => snapshots.save(name, encryption, signal)),
      };
    },
    "snapshot.stream"({ name, recipients, secrets, stream: streamId }) {
      const encryption = { recipients, passphrase: secrets?.[PASSPHRASE_SECRET] };
      serveStream(streamId, [], (stream) =>
        within(SNAPSHOT_WITHIN_MS, stream.signal, (signal) =>
          snapshots.stream(name, encryption, signal, (taken) => sendSnapshot(taken, stream.writable("file"))),
        ),
      );
      return {};
    },
    async "snapshot.list"({ name }) {
      const all = await Promise.all(
        (name === undefined ? await files.names() : [name]).map((each) => files.list(each)),
      );
      return { snapshots: all.flatMap((each) => each.snapshots), unreadable: all.flatMap((each) => each.unreadable) };
    },
    async "snapshot.download"({ name, id, stream: streamId }) {
      await files.verify(name, id);
      const snapshot = await files.get(name, id);
      serveStream(streamId, [], async (stream) => {
        await pipeline(createReadStream(snapshot.path), stream.writable("file"));
        return { sha256: await sha256Of(createReadStream(snapshot.path)) };
      });
      return { snapshot };
    },
    async "snapshot.upload"({ name, stream: streamId, source = "The file", ...announced }) {
      const upload = { source, ...announced };
      const known = await files.find(name, upload);
      if (known) return { snapshot: known };
      serveStream(streamId, ["file"], async (stream) => {
        const content = addAbortSignal(
          stream.signal,
          stream.readable("file").on("error", () => undefined),
        );
        return { snapshot: await files.receive(name, upload, content) };
      });
      return { snapshot: null };
    },
    async "snapshot.remove"({ name, id, confirm }) {
      await files.assertPresent(name, id);
      if (confirm !== id)
        throw refusal(
          "needs-confirmation",
          `This destroys the snapshot ${id}`,
          `To go ahead, send "confirm": "${id}".`,
        );
      await files.remove(name, id);
      return {};
    },
  };
}
