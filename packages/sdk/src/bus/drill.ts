import { z } from "zod";

const roundSchema = z.object({
  server: z.string(),
  leader: z.boolean().describe("It led etcd when it was taken down."),
  resumed: z.boolean().describe("Writes went on while it was down."),
  longestGapMs: z.number().describe("The longest time without an acknowledged write, from power cut to recovery."),
  acknowledged: z.number().describe("How many writes the API acknowledged in that time."),
  lost: z.number().describe("How many of all the writes acknowledged so far were missing afterwards."),
});

export const drillReportSchema = z.object({
  passed: z.boolean().describe("False until every server has had its round."),
  rounds: z.array(roundSchema).describe("One for each server that is back. The drill ends at a failed round."),
});

export type DrillRound = z.infer<typeof roundSchema>;
export type DrillReport = z.infer<typeof drillReportSchema>;
