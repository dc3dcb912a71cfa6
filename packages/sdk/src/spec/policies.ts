// What the daemon does for a cluster unattended.
import { z } from "zod";
import { millisecondsIn } from "../time.ts";
import { ageRecipient } from "./age.ts";
import { backups } from "./backups.ts";
import { some } from "./kubeadm.ts";
import * as value from "./values.ts";

const REPAIR = { after: "10m", atMost: 2, per: "1h" } as const;
const SNAPSHOT_EVERY = "6h";

export const policies = {
  autoRepair: z
    .union([
      z.boolean(),
      some({
        after: value
          .span("10s", "7d")
          .describe(`How long a node must be seen down before it is repaired. The default is \`${REPAIR.after}\`.`),
        atMost: value
          .whole(1, 100)
          .describe(`How many repairs may start within \`per\`. The default is ${REPAIR.atMost}.`),
        per: value
          .span("10s", "7d")
          .describe(`The time that \`atMost\` counts over. The default is \`${REPAIR.per}\`.`),
      }),
    ])
    .optional()
    .describe("Let the daemon repair nodes that stay down, and clear a full database: `true`, `false`, or options."),
  snapshots: some({
    every: value
      .span("10s", "365d", value.NEVER)
      .describe(`How often to take a snapshot, or \`never\`. The default is \`${SNAPSHOT_EVERY}\`.`),
    keep: value.whole(1, 1000).describe("How many scheduled snapshots to keep. The default is 10."),
    recipients: z
      .array(ageRecipient)
      .max(20)
      .describe("age public keys. Every snapshot is then encrypted, and any one of their private keys decrypts it."),
    ...backups,
  }).optional(),
};

type Policies = Partial<z.output<z.ZodObject<typeof policies>>>;

export interface RepairPolicy {
  readonly afterMs: number;
  readonly atMost: number;
  readonly perMs: number;
}

export function repairPolicyOf({ autoRepair }: Policies): RepairPolicy | undefined {
  if (!autoRepair) return undefined;
  const { after = REPAIR.after, atMost = REPAIR.atMost, per = REPAIR.per } = autoRepair === true ? {} : autoRepair;
  return { afterMs: millisecondsIn(after), atMost, perMs: millisecondsIn(per) };
}

export const snapshotIntervalOf = ({ snapshots: { every = SNAPSHOT_EVERY } = {} }: Policies): number | undefined =>
  every === value.NEVER ? undefined : millisecondsIn(every);
