// What every request and reply on the bus has in common.
import type { Msg } from "nats";
import type { z } from "zod";
import { type Problem, ProblemError, refusal } from "../problem.ts";
import { formatPath } from "../spec/check.ts";

/** Answering on any other subject would lend the sender the answerer's rights. */
export const isAnswerable = ({ reply = "" }: Pick<Msg, "reply">): boolean => /^_INBOX[\w-]*(\.[^\s.*>]+)+$/.test(reply);

/** The reply, or its error thrown. */
export function unwrap<Reply>(json: string): Reply {
  const reply = JSON.parse(json) as Reply & { error?: Problem };
  if (reply.error) throw new ProblemError(reply.error);
  return reply;
}

export function jsonOf(message: Msg): unknown {
  try {
    return message.data.length === 0 ? {} : message.json();
  } catch {
    throw refusal("bad-request", `The request to ${message.subject} is not JSON`);
  }
}

export const describeIssues = (issues: readonly z.core.$ZodIssue[]): string =>
  issues
    .slice(0, 10)
    .map(({ path, message }) => [formatPath(path), message].filter(Boolean).join(": ").slice(0, 300))
    .join("; ");

export function parseRequest<Schema extends z.ZodType>(schema: Schema, json: unknown): z.output<Schema> {
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const hint = issues.map((issue) => (issue.code === "custom" ? issue.params?.hint : undefined)).find(Boolean);
  throw refusal("bad-request", describeIssues(issues), hint);
}
