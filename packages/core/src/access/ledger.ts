import { grantSchema, writeDocument } from "@quorate/sdk/internal";
import type { Logger } from "pino";
import { z } from "zod";
import { RetriedWrite } from "../store/retried-write.ts";
import { readOrSetAside } from "../store/salvage.ts";

const entrySchema = grantSchema.extend({
  clusterId: z.string(),
  /** It is revoked, and its binding has yet to be deleted. */
  revoked: z.boolean().optional(),
  /** A bus admin's own credential, which is handed out again until the shared `admin` one of this digest is renewed. */
  own: z.object({ cert: z.string(), key: z.string(), admin: z.string() }).optional(),
});

export type Entry = z.infer<typeof entrySchema>;

/** The grants that this daemon has made. A cluster's own list of them goes back in time with a restore, and this does not. */
export class Ledger {
  private readonly write = new RetriedWrite(() => writeDocument(this.path, { grants: this.entries }));

  private constructor(
    private readonly path: string,
    private entries: readonly Entry[],
  ) {}

  static async open(path: string, log: Logger): Promise<Ledger> {
    const loss = "Grants go on working, until their cluster is next restored or recovered.";
    const stored = await readOrSetAside(path, z.object({ grants: z.array(entrySchema) }), loss, log);
    return new Ledger(path, stored?.grants ?? []);
  }

  of(cluster: string): Entry[] {
    return this.entries.filter(({ clusterId }) => clusterId === cluster);
  }

  /** Never rejects, since a full disk must not keep a grant from being revoked. The write is tried again instead. */
  change(cluster: string, change: (entries: Entry[]) => Entry[]): Promise<void> {
    const entries = [...this.entries.filter(({ clusterId }) => clusterId !== cluster), ...change(this.of(cluster))];
    if (entries.length + this.entries.length === 0) return Promise.resolve();
    this.entries = entries;
    return this.write.run();
  }
}
