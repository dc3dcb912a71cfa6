import { type ClusterEvent, formatDuration, type Operation } from "@quorate/sdk/internal";
import { printable, shortened, tell } from "./terminal.ts";

/** Shows one operation's events as they come. */
export interface Progress {
  show(event: ClusterEvent): void;
  end(): Promise<void>;
}

const NOUNS: Partial<Record<Operation["kind"], string>> = {
  recover: "recovery",
  renew: "renewal",
  rotate: "rotation",
  rekey: "key rotation",
  secure: "rollout",
  addons: "change of add-ons",
  adopt: "adoption",
};

export const nounOf = (kind: Operation["kind"]): string => NOUNS[kind] ?? kind;

export const stepLabel = ({ node, title }: NonNullable<ClusterEvent["step"]>): string =>
  node ? `${node}: ${title}` : title;

export function describeEvent({ type, step, message, durationMs }: ClusterEvent): string {
  if (!step) return printable(type === "operation.warning" ? `warning: ${message}` : message);
  const what = stepLabel(step);
  if (type === "step.succeeded") return `${what} (${formatDuration(durationMs ?? 0)})`;
  return printable(`${what}: ${type === "step.failed" ? "failed: " : ""}${message}`);
}

export const eventLine = (event: ClusterEvent): string => `${event.time}  ${describeEvent(event)}`;

/** Progress lines may quote a component's log, so they are cut. `quorate events` and errors have the full text. */
const LONGEST_LINE = 160;

const HIDDEN = new Set<ClusterEvent["type"]>(["step.started", "step.cancelled", "operation.ended"]);

/** For a log or a pipe: prints a line for each finished step and each message. */
export const plainProgress = (startedAt: string): Progress => ({
  show(event): void {
    const seconds = (Date.parse(event.time) - Date.parse(startedAt)) / 1000;
    const line = `[${seconds.toFixed(1).padStart(5)} s] ${describeEvent(event)}`;
    if (!HIDDEN.has(event.type)) tell(event.step ? shortened(line, LONGEST_LINE) : line);
  },
  end: async () => undefined,
});
