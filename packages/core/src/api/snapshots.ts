import { addAbortSignal } from "node:stream";
import { PASSPHRASE_SECRET, refusal, SNAPSHOT_WITHIN_MS, within } from "@quorate/sdk/internal";
import { copyOf, encryptionOfCopy, encryptionToLeave } from "../snapshots/copy.ts";
import { methodsOf } from "../snapshots/encryption.ts";
import type { SnapshotFolder } from "../snapshots/folder.ts";
import { sendArchive, sendSnapshot } from "../snapshots/send.ts";
import type { Snapshots } from "../snapshots/snapshots.ts";
import type { Store } from "../store/store.ts";
import type { Handlers, ServeStream } from "./handlers.ts";

export function snapshotHandlers(
  { snapshots, store }: { snapshots: Snapshots; store: Store },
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
    "snapshot.stream"({ name, recipients, secrets, plain, stream: streamId }) {
      const asked = { recipients, passphrase: secrets?.[PASSPHRASE_SECRET], plain };
      const encryption = encryptionToLeave(name, store.get(name).spec.snapshots?.recipients ?? [], asked);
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
    async "snapshot.download"({ name, id, recipients, secrets, plain, stream: streamId }) {
      const snapshot = await files.get(name, id);
      // A later cluster of the same name may have other owners.
      const own = store.list().find((record) => record.id === snapshot.clusterId)?.spec.snapshots?.recipients ?? [];
      const added = encryptionOfCopy(snapshot, own, { recipients, passphrase: secrets?.[PASSPHRASE_SECRET], plain });
      const archive = await files.verify(name, id);
      serveStream(streamId, [], async (stream) => ({
        ...(await sendArchive(copyOf(snapshot.path, archive, added), stream.writable("file"))),
        encryption: [...snapshot.encryption, ...methodsOf(added)],
      }));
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
