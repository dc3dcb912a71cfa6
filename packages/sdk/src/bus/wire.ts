// What every request and reply on the bus has in common.

import type { Msg } from "nats";
import { z } from "zod";
import { clipped } from "../internal/abbreviate.ts";
import { schemaFault } from "../internal/parse-errors.ts";
import { formatPath, isMapping, parseJson } from "../json.ts";
import { ProblemError, problemSchema, refusal } from "../problem.ts";

/** Only an inbox gets a reply, or a sender could publish with our rights. NATS disconnects for an overlong subject. */
export const isAnswerable = ({ reply = "" }: Pick<Msg, "reply">): boolean =>
  reply.length <= 256 && /^_INBOX[\w-]*(\.[\w=+/:@-]+)+$/.test(reply);

const failedSchema = problemSchema.extend({ retryable: z.boolean().default(false) });

/** Parses a reply, and throws the error in it if it has one. */
export function unwrap<Reply>(json: string): Reply {
  const reply = parseJson(json);
  if (!isMapping(reply)) throw new Error("its answer is not a JSON object");
  if (!reply.error) return reply as Reply;
  const { data } = failedSchema.safeParse(reply.error);
  throw data ? new ProblemError(data) : new Error("its `error` is not an object with `code` and `message`");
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
    .map((issue) => clipped([formatPath(issue.path), schemaFault(issue)].filter(Boolean).join(": "), 300))
    .join("; ");

export function parseRequest<Schema extends z.ZodType>(schema: Schema, json: unknown): z.output<Schema> {
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const hint = issues.map((issue) => (issue.code === "custom" ? issue.params?.hint : undefined)).find(Boolean);
  throw refusal("bad-request", describeIssues(issues), hint);
}
