import type { Method } from "./protocol.ts";

export const SUBJECT_ROOT = "quorate.v1";

/** On a request: the client accepts a reply split into several messages. On each part: how many parts there are. */
export const PARTS_HEADER = "Quorate-Parts";

export const subjectOf = (method: Method): string => `${SUBJECT_ROOT}.${method}`;

/** A request below this root is that user's, since the NATS server lets no other user's arrive there. */
export const rootFor = (user: string): string => `${SUBJECT_ROOT}.as.${user}`;

export const eventSubject = (cluster: string, operation = "*"): string =>
  `${SUBJECT_ROOT}.events.${cluster}.${operation}`;
