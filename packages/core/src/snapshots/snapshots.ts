import { Readable } from "node:stream";
import {
  type Call,
  messageOf,
  ProblemError,
  problemOf,
  refusal,
  type Snapshot,
  type SnapshotReason,
} from "@quorate/sdk/internal";
import { streamSnapshot } from "../clients/etcd/snapshot.ts";
import type { Content } from "../cluster/content.ts";
import { assertNotDeleting } from "../cluster/guards.ts";
import { withoutFailedChange } from "../cluster/rollout.ts";
import { type Session, silentCall } from "../session/session.ts";
import type { Sessions } from "../session/sessions.ts";
import { fromApplied, toApplied } from "../store/applied.ts";
import type { Store } from "../store/store.ts";
import type { EncryptionOptions } from "./encryption.ts";
import type { NewSnapshot, SavedCluster } from "./file.ts";
import type { SnapshotFolder } from "./folder.ts";
import { expired } from "./retention.ts";
import { bestSource } from "./source.ts";

export interface OpenSnapshot {
  /** The cluster's record when the snapshot was taken. */
  readonly cluster: SavedCluster;
  readonly content?: Content;
  readonly takenAt: string;
  /** etcd's own snapshot, with its checksum. */
  database(): Promise<Readable>;
}

/** Where snapshots are kept. */
export type SnapshotStore = Pick<SnapshotFolder, "list" | "get" | "open" | "add" | "remove">;

type Keeper<T> = (snapshot: NewSnapshot) => Promise<T>;

/** Takes, lists and opens snapshots: copies of etcd's data, each with the record that a restore needs. */
export class Snapshots {
  constructor(
    readonly files: SnapshotStore,
    private readonly store: Store,
    private readonly sessions: Sessions,
  ) {}

  /** Newest first, also for a cluster that has no record. */
  async list(name: string): Promise<Snapshot[]> {
    return (await this.files.list(name)).snapshots;
  }

  /** Takes a snapshot on request. It changes nothing in the cluster, so it may run during an operation. */
  save(name: string, encryption: EncryptionOptions, signal: AbortSignal): Promise<Snapshot> {
    return this.inSession(name, (session) => this.take(session, "request", silentCall(signal), encryption));
  }

  /** Like `save`, but passes the snapshot to `keep` instead of storing it. */
  stream<T>(name: string, encryption: EncryptionOptions, signal: AbortSignal, keep: Keeper<T>): Promise<T> {
    return this.inSession(name, (session) => this.read(session, "request", silentCall(signal), encryption, keep));
  }

  /** Takes and stores a snapshot, and prunes old ones. Recipients in `encryption` are added to the spec's. */
  async take(
    session: Session,
    reason: SnapshotReason,
    call: Call,
    encryption: EncryptionOptions = {},
  ): Promise<Snapshot> {
    const snapshot = await this.read(session, reason, call, encryption, (taken) => this.files.add(taken));
    await this.prune(snapshot).catch((error: unknown) =>
      call.progress(`cannot remove older snapshots: ${messageOf(error)}`),
    );
    return snapshot;
  }

  private async inSession<T>(name: string, work: (session: Session) => Promise<T>): Promise<T> {
    const record = this.store.get(name);
    assertNotDeleting(record);
    const session = await this.sessions.open(record);
    return work(session).finally(() => session.close());
  }

  private async read<T>(
    session: Session,
    reason: SnapshotReason,
    call: Call,
    encryption: EncryptionOptions,
    keep: Keeper<T>,
  ): Promise<T> {
    // A snapshot taken before an upgrade must hold the spec from before that upgrade.
    const record = withoutFailedChange(session.record);
    if (!record.authorities || !record.nodes.some(({ voted }) => voted))
      throw refusal("not-ready", `${record.name} has no data yet`, `See \`quorate status ${record.name}\`.`);
    const recipients = [...new Set([...(record.spec.snapshots?.recipients ?? []), ...(encryption.recipients ?? [])])];
    const { name, client, status } = await bestSource(session, call);
    call.progress(`taking a snapshot from ${name}, at revision ${status.revision}`);
    // If the copy of the user's files cannot be read, go on without it: etcd's data matters more.
    const content = await this.sessions.applied.read(record).catch((error: unknown) => call.progress(messageOf(error)));
    const about = {
      record,
      applied: content ? toApplied(content) : undefined,
      reason,
      revision: status.revision,
      takenAt: new Date().toISOString(),
    };
    return streamSnapshot(client.connection, call.signal, (database) =>
      keep({ ...about, database, encryption: { ...encryption, recipients } }),
    ).catch((error: unknown) => {
      call.signal.throwIfAborted();
      const problem = problemOf(error);
      if (!["no-answer", "http-error", "etcd-error"].includes(problem.code)) throw error;
      const message = `The snapshot from ${name} broke off: ${problem.message}`;
      throw new ProblemError({ ...problem, message, hint: `See \`quorate status ${record.name}\`, and try again.` });
    });
  }

  /** Verifies the whole snapshot. Throws `needsCredentials` if it is encrypted and the secret cache has no key. */
  async open(name: string, id: string): Promise<OpenSnapshot> {
    const { cluster, applied, manifest, database } = await this.files.open(name, id, this.sessions.secrets.of(name));
    return {
      cluster,
      content: applied && fromApplied(applied),
      takenAt: manifest.takenAt,
      database: async () => Readable.from(database(), { objectMode: false }),
    };
  }

  /** The one just taken counts as the newest, even if the clock has been set back. */
  private async prune(taken: Snapshot): Promise<void> {
    const others = (await this.list(taken.cluster)).filter(({ id }) => id !== taken.id);
    for (const { id } of expired([taken, ...others], this.store.get(taken.cluster), Date.now()))
      await this.files.remove(taken.cluster, id);
  }
}
