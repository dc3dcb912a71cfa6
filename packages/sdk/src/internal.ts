// What the daemon and the CLI share beyond the public SDK. It is not published, and may change at any time.
export { BUILD } from "./build.ts";
export * from "./bus/messages.ts";
export * from "./bus/protocol.ts";
export { isAnswerable, StreamEnd } from "./bus/stream.ts";
export * from "./home.ts";
export { httpGet, sumIn } from "./http.ts";
export * from "./index.ts";
export { loadDriver } from "./load.ts";
export { isPortFree } from "./ports.ts";
export { checkSpec, driverNameIn, findingOf, formatPath, invalidSpec } from "./spec/check.ts";
export type { ClusterConfiguration } from "./spec/kubeadm.ts";
export * from "./spec/nodes.ts";
export { brokenRules, type Issue } from "./spec/rules.ts";
export * from "./spec/schema.ts";
export { dotted, type KnownKey, knownKeys, nearest } from "./spec/unknown-key.ts";
export { API_PORT, clusterName, isMapping, splitHostPort } from "./spec/values.ts";
export * from "./spec/versions.ts";
export { decodeText } from "./text.ts";
