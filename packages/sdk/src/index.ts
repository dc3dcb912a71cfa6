export { BUILD } from "./build.ts";
export { type BusAddress, Client } from "./bus/client.ts";
export { type EventQuery, followEvents, replayEvents } from "./bus/follow.ts";
export * from "./bus/messages.ts";
export * from "./bus/protocol.ts";
export { isAnswerable, StreamEnd } from "./bus/stream.ts";
export * from "./cidr.ts";
export * from "./driver.ts";
export * from "./haproxy.ts";
export * from "./home.ts";
export { httpGet, sumIn } from "./http.ts";
export { connect } from "./machine/connect.ts";
export { commandMark } from "./machine/end-command.ts";
export { archiveOf, installFiles, type MachineFile, sha256 } from "./machine/files.ts";
export { capture, fatalLine, type Invocation, type Output, run } from "./machine/run.ts";
export * from "./ports.ts";
export * from "./problem.ts";
export { checkSpec, driverNameIn, findingOf, formatPath, invalidSpec } from "./spec/check.ts";
export type { ClusterConfiguration } from "./spec/kubeadm.ts";
export * from "./spec/nodes.ts";
export { brokenRules, type Issue } from "./spec/rules.ts";
export * from "./spec/schema.ts";
export { dotted, knownKeys, nearest } from "./spec/unknown-key.ts";
export {
  API_PORT,
  absolutePath,
  cidr,
  clusterName,
  isMapping,
  quote,
  rule,
  splitHostPort,
  whole,
} from "./spec/values.ts";
export * from "./spec/versions.ts";
export { decodeText, gibibytes } from "./text.ts";
export * from "./time.ts";
