// What the daemon and the CLI share beyond the public SDK. It is not published, and may change at any time.

export { connectBus, inboxOf, variablesOf } from "./bus/address.ts";
export type { Certificate } from "./bus/certificates.ts";
export { runRelayed } from "./bus/command.ts";
export type { DrillRound } from "./bus/drill.ts";
export { type DriverDefaults, token } from "./bus/fields.ts";
export * from "./bus/messages.ts";
export * from "./bus/protocol.ts";
export * from "./bus/snapshots.ts";
export { clientRoute, StreamEnd } from "./bus/stream.ts";
export * from "./bus/subjects.ts";
export { describeIssues, isAnswerable, jsonOf, parseRequest } from "./bus/wire.ts";
export * from "./bytes.ts";
export type { DriverSource } from "./conformance/source.ts";
export * from "./index.ts";
export * from "./internal/abbreviate.ts";
export { BUILD } from "./internal/build.ts";
export * from "./internal/certificates.ts";
export * from "./internal/config.ts";
export * from "./internal/disk.ts";
export * from "./internal/document.ts";
export * from "./internal/driver-cache.ts";
export * from "./internal/home.ts";
export { httpGet, sumIn } from "./internal/http.ts";
export { BAD_ALIAS, codeFence, strangeSpace, yamlFault } from "./internal/parse-errors.ts";
export { redact, redacted, redactedJson } from "./internal/redact.ts";
export { runtimeArguments } from "./internal/runtime.ts";
export { decodeText } from "./internal/text.ts";
export * from "./json.ts";
export { loadDriver } from "./load.ts";
export { default as CTR } from "./machine/ctr.sh";
export { bash } from "./machine/run.ts";
export { isPortFree, isPortInUse } from "./ports.ts";
export * from "./remote/description.ts";
export * from "./remote/driver.ts";
export * from "./remote/protocol.ts";
export * from "./remote/validate.ts";
export { DEFAULT_VALIDITY, renewalMarginOf } from "./spec/certificates.ts";
export {
  checkSpec,
  type DriverChoice,
  driverFor,
  driverNameIn,
  findingOf,
  invalidSpec,
  issuesIn,
} from "./spec/check.ts";
export * from "./spec/fields.ts";
export { driverRules } from "./spec/hosts.ts";
export { type ClusterConfiguration, clusterConfiguration, some } from "./spec/kubeadm.ts";
export { isUrl } from "./spec/manifests.ts";
export * from "./spec/nodes.ts";
export { type RepairPolicy, repairPolicyOf, snapshotIntervalOf } from "./spec/policies.ts";
export { nodesBehind, portRules } from "./spec/port-rules.ts";
export { EVERY_ADDRESS, MOST_PORTS, type Port } from "./spec/ports.ts";
export { ANY_REGISTRY, type Registry } from "./spec/registries.ts";
export { brokenRules, type Issue } from "./spec/rules.ts";
export * from "./spec/schema.ts";
export { dotted, type KnownKey, knownKeys, nearest } from "./spec/unknown-key.ts";
export { API_PORT, clusterName, driverName, splitHostPort, text } from "./spec/values.ts";
export * from "./spec/versions.ts";
export { LONGEST_TIMEOUT_MS, millisecondsIn } from "./time.ts";
