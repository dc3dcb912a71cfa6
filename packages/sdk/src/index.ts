// The public SDK. The built-in drivers use only this, except that the VM driver downloads images with `/bundle`.
export { z } from "zod";
export type { Grant } from "./bus/access.ts";
export { type BusAddress, busFromEnvironment } from "./bus/address.ts";
export { Client } from "./bus/client.ts";
export type { DrillReport } from "./bus/drill.ts";
export { type EventQuery, followEvents, replayEvents } from "./bus/follow.ts";
export type { HistoryEntry } from "./bus/history.ts";
export type * from "./bus/messages.ts";
export type { Method, ReplyOf, RequestOf } from "./bus/protocol.ts";
export type { Snapshot } from "./bus/snapshots.ts";
export { gibibytes } from "./bytes.ts";
export {
  addressIn,
  blocksOf,
  type Family,
  familyOf,
  joinHostPort,
  overlaps,
  prefixOf,
  rangeOf,
  sizeOf,
} from "./cidr.ts";
export * from "./driver.ts";
export { type Balancing, HAPROXY_IMAGE, haproxyConfig } from "./haproxy.ts";
export { quote } from "./json.ts";
export { connect } from "./machine/connect.ts";
export { copy } from "./machine/copy.ts";
export { commandMark } from "./machine/end-command.ts";
export { archiveOf, installFiles, type MachineFile, sha256 } from "./machine/files.ts";
export { capture, fatalLine, type Invocation, type Output, run } from "./machine/run.ts";
export { spawnCommand } from "./machine/spawn.ts";
export { freePort, LOOPBACK, portTaken } from "./ports.ts";
export {
  errnoOf,
  type Finding,
  failure,
  fileFault,
  ifAbsent,
  messageOf,
  type Need,
  needsCredentials,
  type Problem,
  ProblemError,
  problem,
  problemOf,
  refusal,
  unknownOutcome,
} from "./problem.ts";
export { type ServedDriver, type ServeOptions, serveDriver } from "./remote/serve.ts";
export type { Spec } from "./spec/schema.ts";
export { absolutePath, cidr, domain, localPath, mebibytesIn, rule, size, text, whole } from "./spec/values.ts";
export { DEFAULT_KUBERNETES_VERSION, meetsVersion, minorOf, whyTooOld } from "./spec/versions.ts";
export { abortable, formatDuration, PermanentError, sleep, waitFor, within } from "./time.ts";
export { Turns } from "./turns.ts";
