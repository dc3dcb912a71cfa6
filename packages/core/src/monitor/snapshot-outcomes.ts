import { snapshotIntervalOf } from "@quorate/sdk/internal";
import type { ClusterRecord } from "../cluster/record.ts";
import type { Snapshots } from "../snapshots/snapshots.ts";
import type { Store } from "../store/store.ts";

type Outcome = NonNullable<ClusterRecord["scheduled"]>;

/** How each cluster's last scheduled snapshot went. Its record tells the next daemon, unless the disk is full. */
export class SnapshotOutcomes {
  /** By cluster id. */
  private readonly latest = new Map<string, Outcome>();

  constructor(private readonly parts: { readonly store: Store; readonly snapshots: Pick<Snapshots, "list"> }) {}

  saved(record: ClusterRecord, savedAt: string): Promise<void> {
    return this.keep(record, { savedAt });
  }

  failed(record: ClusterRecord, cause: string): Promise<void> {
    return this.keep(record, { ...this.of(record), failure: { at: new Date().toISOString(), cause } });
  }

  /** A failure is a problem until any later snapshot has been saved. */
  async problemOf(record: ClusterRecord): Promise<string | undefined> {
    const { savedAt, failure } = this.of(record);
    if (!failure || !snapshotIntervalOf(record.spec)) return undefined;
    // The folder may be the very cause.
    const listed = await this.parts.snapshots.list(record.name).catch(() => []);
    const times = listed.flatMap(({ clusterId, takenAt }) => (clusterId === record.id ? takenAt : []));
    const good = [...times, ...(savedAt ? [savedAt] : [])].sort().at(-1);
    if (good && good > failure.at) return undefined;
    const last = good ? `the last good one is from ${good}` : "there is no good one";
    return `scheduled snapshots fail, and ${last}: ${failure.cause}`;
  }

  private of({ id, scheduled }: ClusterRecord): Outcome {
    return this.latest.get(id) ?? scheduled ?? {};
  }

  private async keep({ id, name }: ClusterRecord, scheduled: Outcome): Promise<void> {
    this.latest.set(id, scheduled);
    await this.parts.store
      .update(name, (latest) => (latest.id === id ? { ...latest, scheduled } : latest))
      .catch(() => undefined);
  }
}
