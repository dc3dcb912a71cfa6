import { z } from "@quorate/sdk";

/** The keys of `driver` in a cluster file. Their descriptions appear in `quorate schema`. */
export const settings = z.strictObject({
  searchPath: z.string().optional().describe("The PATH that commands get. The default is the driver's own."),
});

/** The keys of each node's `machine`. */
export const machineSettings = z.strictObject({});

export type Settings = z.output<typeof settings>;
export type MachineSettings = z.output<typeof machineSettings>;
