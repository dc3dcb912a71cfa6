// The first file in a snapshot's archive. It is never encrypted, and holds no secret.
import {
  clusterName,
  faultIn,
  type ProblemError,
  parseJson,
  refusal,
  token,
  versionOf,
  z,
} from "@quorate/sdk/internal";

export const FORMAT = { format: "quorate-snapshot", version: 1 } as const;

const manifestSchema = z.object({
  format: z.literal(FORMAT.format),
  version: z.literal(FORMAT.version),
  cluster: clusterName,
  clusterId: token,
  takenAt: z.iso.datetime(),
  reason: token,
  revision: z.int().min(0),
  /** The size of each file that follows. */
  files: z.record(z.string().regex(/^\w[\w.-]{0,63}$/), z.int().min(0)),
});

export type SnapshotManifest = z.infer<typeof manifestSchema>;

/** A fault in a snapshot's content. `of` adds the file's name and a hint. */
export class InvalidSnapshot extends Error {
  constructor(
    readonly kind: "truncated" | "damaged" | "foreign" | "too-new",
    cause: string,
  ) {
    super(cause);
  }

  of(file: string): ProblemError {
    const another = "Copy it again, or use another from `quorate snapshot list`.";
    const [what, hint] = {
      truncated: ["is cut short", another],
      damaged: ["is damaged", another],
      foreign: ["is not a snapshot of Quorate's", "Use a file that `quorate snapshot save` wrote."],
      "too-new": ["is too new", "Use the newer Quorate that wrote it."],
    }[this.kind];
    return refusal(`snapshot-${this.kind}`, `${file} ${what}: ${this.message}`, hint);
  }
}

export function assertKnownVersion(json: unknown, what: string, known: number): void {
  const version = versionOf(json);
  if (version > known)
    throw new InvalidSnapshot("too-new", `${what} has format ${version}, and this Quorate reads up to ${known}`);
}

export function parseManifest(text: string): SnapshotManifest {
  const json = parseJson(text);
  if (json !== undefined && !manifestSchema.pick({ format: true }).safeParse(json).success)
    throw new InvalidSnapshot("foreign", "its manifest is that of another kind of archive");
  assertKnownVersion(json, "it", FORMAT.version);
  const fault = faultIn(manifestSchema, json);
  if (fault) throw new InvalidSnapshot("damaged", `in its manifest, ${fault}`);
  return manifestSchema.parse(json);
}
