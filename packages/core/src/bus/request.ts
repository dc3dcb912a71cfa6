// Parses and validates a request from a NATS message.
import {
  envelopeSchema,
  isMapping,
  jsonOf,
  LARGEST_REQUEST_BYTES,
  METHODS,
  type Method,
  nearest,
  parseRequest,
  protocol,
  quote,
  refusal,
  SUBJECT_ROOT,
  sha256,
} from "@quorate/sdk/internal";
import type { Msg } from "nats";
import type { Origin } from "../cluster/record.ts";

const DEEPEST = 64;

/** The subject is all that says who has sent a request: see accounts.ts. */
export function addressOf({ subject }: Msg): { method: Method; user: string | null } {
  const [, user = null, method = ""] = subject.slice(SUBJECT_ROOT.length + 1).match(/^(?:as\.([^.]+)\.)?(.*)/) ?? [];
  if (Object.hasOwn(protocol, method)) return { method: method as Method, user };
  const near = nearest(method, METHODS);
  throw refusal(
    "unknown-method",
    `The daemon does not answer ${quote(`${SUBJECT_ROOT}.${method}`)}`,
    near && `Did you mean ${SUBJECT_ROOT}.${near}?`,
  );
}

function assertPlain(json: unknown): void {
  const isNested = (value: unknown): value is object => typeof value === "object" && value !== null;
  let level = [json].filter(isNested);
  for (let depth = 0; level.length > 0; depth++) {
    if (depth === DEEPEST) throw refusal("bad-request", `The request is nested over the limit of ${DEEPEST} levels`);
    // Schema validation would silently drop this key.
    if (level.some((value) => Object.hasOwn(value, "__proto__")))
      throw refusal("bad-request", 'The request has a key "__proto__", which none may have');
    level = level.flatMap(Object.values).filter(isNested);
  }
}

/** The digest is stored, so it leaves out the secrets. The order of keys does not affect it. */
function digestOf(method: Method, { secrets: _secrets, ...request }: Record<string, unknown>): string {
  const sorted = (_key: string, value: unknown): unknown =>
    isMapping(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  return sha256(JSON.stringify([method, request], sorted));
}

export function requestOf(
  method: Method,
  message: Msg,
): { request: Record<string, unknown>; origin: Origin | undefined } {
  if (message.data.length > LARGEST_REQUEST_BYTES)
    throw refusal(
      "request-too-large",
      `The request has ${message.data.length} bytes, and the limit is ${LARGEST_REQUEST_BYTES}`,
    );
  const json = jsonOf(message);
  assertPlain(json);
  const { requestId, ...fields } = parseRequest(envelopeSchema, json);
  const request = parseRequest(protocol[method].request, fields);
  return {
    request,
    origin: requestId === undefined ? undefined : { requestId, requestDigest: digestOf(method, request) },
  };
}
