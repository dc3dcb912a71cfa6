// The part of `internal.ts` that every command needs. It builds no schema of the cluster file or of the protocol, which
// would take longer than a short command does.

export * from "./bus/address.ts";
export { Client } from "./bus/client.ts";
export { followEvents, replayEvents } from "./bus/follow.ts";
export * from "./bytes.ts";
export { BUILD } from "./internal/build.ts";
export * from "./internal/home.ts";
export { redacted } from "./internal/redact.ts";
export type * from "./internal.ts";
export * from "./json.ts";
export { errnoOf, failure, fileFault, problem, problemOf, refusal } from "./problem.ts";
export { formatDuration, LONGEST_TIMEOUT_MS, millisecondsIn, sleep } from "./time.ts";
