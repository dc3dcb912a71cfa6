import { z } from "zod";
import { type ProblemError, problemSchema, refusal } from "../problem.ts";
import { ageRecipient } from "../spec/age.ts";
import { HOW_TO_MAKE_A_KEY } from "../spec/backups.ts";
import { clusterName } from "../spec/values.ts";
import { type Endpoint, named, token } from "./fields.ts";

export type SnapshotReason = "request" | "schedule" | "removal" | "upgrade" | "restore";

/** The longest that the daemon takes to answer a request that reads or writes a whole snapshot. */
export const SNAPSHOT_WITHIN_MS = 60 * 60_000;

export const PASSPHRASE_SECRET = "QUORATE_SNAPSHOT_PASSPHRASE";
/** The name of the secret that holds age private keys, separated by spaces. */
export const IDENTITY_SECRET = "QUORATE_SNAPSHOT_IDENTITY";

/** The refusal of a copy that nothing would encrypt. `ways` are those that this client has. */
export const notEncrypted = (name: string, ways: string): ProblemError =>
  refusal(
    "needs-encryption",
    `A copy of this snapshot would hold the CA keys of ${name} and every Secret, and nothing encrypts it`,
    `${ways}\nOr have every snapshot encrypted. ${HOW_TO_MAKE_A_KEY}`,
  );

export const snapshotSchema = z.object({
  id: z.string(),
  cluster: z.string(),
  clusterId: z.string(),
  takenAt: z.string(),
  reason: z.string().meta({ examples: ["request", "schedule", "removal", "upgrade", "restore"] }),
  revision: z.number().describe("It holds every write up to this revision of etcd's."),
  path: z.string().describe("On the daemon's machine, or an `s3://` URL."),
  bytes: z.number(),
  encryption: z.array(z.string()).describe("What decrypts it: `recipients` or `passphrase`. Empty if unencrypted."),
  uploaded: z.boolean(),
});

export type Snapshot = z.infer<typeof snapshotSchema>;
/** A snapshot that the daemon streamed to a client without storing it. */
export type SentSnapshot = Omit<Snapshot, "path">;

const one = z.object({ snapshot: snapshotSchema });

const save = named.extend({
  recipients: z.array(ageRecipient).max(20).optional().describe("age public keys, in addition to those in the spec."),
  secrets: z
    .strictObject({ [PASSPHRASE_SECRET]: z.string().regex(/^[^\n\0]+$/, "must be one line") })
    .optional()
    .describe("A passphrase to encrypt it with. The daemon does not keep it."),
});

const leaving = save.extend({
  plain: z.boolean().optional().describe("Lets it leave unencrypted. Without this, one that would is refused."),
  stream: token,
});

export const snapshotProtocol = {
  "snapshot.save": {
    summary: "Takes a snapshot, even during an operation, and answers once it is stored and verified.",
    once: true,
    request: save,
    reply: one,
  },
  "snapshot.stream": {
    summary: "Takes a snapshot, and sends it over a stream. The daemon keeps no copy, so it needs no room on its disk.",
    once: true,
    request: leaving,
    reply: z.object({}),
  },
  "snapshot.list": {
    summary: "Lists the snapshots of one cluster or of all, newest first, also after a delete.",
    forViewers: true,
    request: z.strictObject({ name: clusterName.optional() }),
    reply: z.object({ snapshots: z.array(snapshotSchema), unreadable: z.array(problemSchema) }),
  },
  "snapshot.download": {
    summary: "Verifies a snapshot's file, and sends it over a stream. One in clear is encrypted on the way.",
    once: true,
    request: leaving.extend({ id: token }),
    reply: one,
  },
  "snapshot.upload": {
    summary: "Receives a snapshot's file over a stream. If the daemon has it already, it replies with that instead.",
    once: true,
    request: named.extend({
      bytes: z.int().min(0),
      sha256: z.string().regex(/^[0-9a-f]{64}$/, "must be 64 hexadecimal digits in lower case"),
      source: z.string().max(4096).optional().describe("What to call the file in an error."),
      stream: token,
    }),
    reply: z.object({ snapshot: snapshotSchema.nullable() }),
  },
  "snapshot.remove": {
    summary: "Removes a snapshot's file.",
    once: true,
    request: named.extend({ id: token, confirm: z.string().optional().describe("The snapshot's id again.") }),
    reply: z.object({}),
  },
} as const satisfies Record<string, Endpoint>;
