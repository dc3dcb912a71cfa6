// The fields of kubelet.config.k8s.io/v1beta1's KubeletConfiguration up to 1.37, without those that Quorate sets.
import { z } from "zod";
import { some } from "./kubeadm.ts";
import { decimal, duration, text, whole } from "./values.ts";

/** The minor that brought each key which some supported version lacks. An older kubeadm drops it, and only warns. */
export const KUBELET_KEYS_SINCE = { memoryReservationPolicy: 36, tlsCurvePreferences: 36, defaultPodSysctls: 37 };

const all = <const Key extends string, Type extends z.ZodType>(
  type: Type,
  keys: readonly Key[],
): Record<NoInfer<Key>, Type> => Object.fromEntries(keys.map((key) => [key, type])) as Record<Key, Type>;

const integer = whole(Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
const texts = z.record(z.string(), text);
const logStream = some({ splitStream: z.boolean(), infoBufferSize: text });

// biome-ignore format: one key a line would run to 120 lines
export const kubeletConfiguration = some({
  apiVersion: z.literal("kubelet.config.k8s.io/v1beta1"),
  kind: z.literal("KubeletConfiguration"),
  ...all(z.boolean(), [
    "cgroupsPerQOS", "cpuCFSQuota", "enableContentionProfiling", "enableControllerAttachDetach", "enableDebugFlagsHandler",
    "enableDebuggingHandlers", "enableProfilingHandler", "enableServer", "enableSystemLogHandler", "enableSystemLogQuery",
    "failCgroupV1", "failSwapOn", "kernelMemcgNotification", "localStorageCapacityIsolation", "makeIPTablesUtilChains",
    "mergeDefaultEvictionSettings", "protectKernelDefaults", "seccompDefault", "serializeImagePulls", "serverTLSBootstrap",
    "singleProcessOOMKill",
  ]),
  ...all(integer, [
    "containerLogMaxFiles", "containerLogMaxWorkers", "eventBurst", "eventRecordQPS", "evictionMaxPodGracePeriod",
    "healthzPort", "imageGCHighThresholdPercent", "imageGCLowThresholdPercent", "iptablesDropBit", "iptablesMasqueradeBit",
    "kubeAPIBurst", "kubeAPIQPS", "maxOpenFiles", "maxParallelImagePulls", "maxPods", "nodeLeaseDurationSeconds",
    "nodeStatusMaxImages", "oomScoreAdj", "podPidsLimit", "podsPerCore", "port", "readOnlyPort", "registryBurst",
    "registryPullQPS",
  ]),
  ...all(duration, [
    "containerLogMonitorInterval", "cpuCFSQuotaPeriod", "cpuManagerReconcilePeriod", "evictionPressureTransitionPeriod",
    "fileCheckFrequency", "httpCheckFrequency", "imageMaximumGCAge", "imageMinimumGCAge", "nodeStatusReportFrequency",
    "nodeStatusUpdateFrequency", "runtimeRequestTimeout", "shutdownGracePeriod", "shutdownGracePeriodCriticalPods",
    "streamingConnectionIdleTimeout", "syncFrequency", "volumeStatsAggPeriod",
  ]),
  ...all(text, [
    "address", "cgroupDriver", "cgroupRoot", "configMapAndSecretChangeDetectionStrategy", "containerLogMaxSize",
    "contentType", "cpuManagerPolicy", "hairpinMode", "healthzBindAddress", "imagePullCredentialsVerificationPolicy",
    "imageServiceEndpoint", "kubeReservedCgroup", "kubeletCgroups", "memoryManagerPolicy", "memoryReservationPolicy",
    "podLogsDir", "providerID", "reservedSystemCPUs", "resolvConf", "showHiddenMetricsForVersion", "staticPodURL",
    "systemCgroups", "systemReservedCgroup", "tlsCertFile", "tlsMinVersion", "tlsPrivateKeyFile", "topologyManagerPolicy",
    "topologyManagerScope", "volumePluginDir",
  ]),
  ...all(z.array(z.string()), [
    "allowedUnsafeSysctls", "clusterDNS", "enforceNodeAllocatable", "preloadedImagesVerificationAllowlist", "tlsCipherSuites",
  ]),
  ...all(texts, [
    "cpuManagerPolicyOptions", "defaultPodSysctls", "evictionHard", "evictionMinimumReclaim", "evictionSoft",
    "evictionSoftGracePeriod", "kubeReserved", "qosReserved", "systemReserved", "topologyManagerPolicyOptions",
  ]),
  authentication: some({
    x509: some({ clientCAFile: z.string() }),
    webhook: some({ enabled: z.boolean(), cacheTTL: duration }),
    anonymous: some({ enabled: z.boolean() }),
  }),
  authorization: some({
    mode: z.enum(["Webhook", "AlwaysAllow"]),
    webhook: some({ cacheAuthorizedTTL: duration, cacheUnauthorizedTTL: duration }),
  }),
  crashLoopBackOff: some({ maxContainerRestartPeriod: duration }),
  featureGates: z.record(z.string(), z.boolean()),
  logging: some({
    format: z.string(),
    flushFrequency: z.union([duration, z.number()]),
    verbosity: integer,
    vmodule: z.array(z.strictObject({ filePattern: z.string(), verbosity: integer })),
    options: some({ text: logStream, json: logStream }),
  }),
  memorySwap: some({ swapBehavior: z.string() }),
  memoryThrottlingFactor: decimal,
  reservedMemory: z.array(z.strictObject({ numaNode: integer, limits: texts })),
  shutdownGracePeriodByPodPriority: z.array(z.strictObject({ priority: integer, shutdownGracePeriodSeconds: integer })),
  staticPodURLHeader: z.record(z.string(), z.array(text)),
  tlsCurvePreferences: z.array(integer),
  tracing: some({ endpoint: z.string(), samplingRatePerMillion: integer }),
  userNamespaces: some({ idsPerPod: integer }),
});
