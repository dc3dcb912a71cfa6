// The flags, mounts and files that `security` gives the control plane.
import { AUDIT_DAYS, type MachineFile, parseJson, z } from "@quorate/sdk/internal";
import type { ClusterRecord, SecretKey } from "../cluster/record.ts";
import { hasKey, IN_CLEAR, keysOf } from "../cluster/secret-keys.ts";
import { isOn, verifiesKubelets } from "../cluster/security.ts";
import { AUDIT_FOLDER } from "../node/paths.ts";
import { toYaml } from "../yaml.ts";
import { AUDIT_POLICY } from "./audit-policy.ts";
import type { Mapping } from "./differences.ts";
import { PKI, SECURITY, SECURITY_FILES } from "./paths.ts";
import { flags } from "./timeouts.ts";

type Flags = Record<string, string>;

/** No provider can then name one of Kubernetes' own users or groups, such as `system:masters`. */
const OIDC_PREFIX = "oidc:";

function auditFlags({ spec }: ClusterRecord): Flags {
  const audit = spec.security?.audit;
  return {
    "audit-policy-file": SECURITY_FILES.auditPolicy,
    "audit-log-path": `${AUDIT_FOLDER}/audit.log`,
    "audit-log-maxage": String((typeof audit === "object" && audit.days) || AUDIT_DAYS),
    "audit-log-maxbackup": "10",
    "audit-log-maxsize": "100",
    "audit-log-compress": "true",
  };
}

function oidcFlags({ spec }: ClusterRecord): Flags {
  if (!spec.security?.oidc) return {};
  const { issuer, clientId, caFile, usernameClaim = "sub", groupsClaim = "groups" } = spec.security.oidc;
  return {
    "oidc-issuer-url": issuer,
    "oidc-client-id": clientId,
    "oidc-username-claim": usernameClaim,
    "oidc-username-prefix": OIDC_PREFIX,
    "oidc-groups-claim": groupsClaim,
    "oidc-groups-prefix": OIDC_PREFIX,
    // The default is RS256 alone.
    "oidc-signing-algs": "RS256,RS384,RS512,ES256,ES384,ES512,PS256,PS384,PS512",
    ...(caFile && { "oidc-ca-file": SECURITY_FILES.oidcCa }),
  };
}

/** As JSON, which is YAML too. secretbox authenticates, unlike aescbc, and has no limit of writes, unlike aesgcm. */
function encryptionConfig(keys: readonly SecretKey[]): string {
  const providers = keys.map((key) => (key.secret ? { secretbox: { keys: [key] } } : { identity: {} }));
  const resources = [{ resources: ["secrets"], providers }];
  return JSON.stringify({ apiVersion: "apiserver.config.k8s.io/v1", kind: "EncryptionConfiguration", resources });
}

const key = z.object({ name: z.string(), secret: z.base64() });
const provider = z.union([
  z.object({ secretbox: z.object({ keys: z.array(key) }) }).transform(({ secretbox }) => secretbox.keys),
  z.object({ identity: z.object({}) }).transform((): SecretKey[] => [IN_CLEAR]),
]);
const written = z.object({ resources: z.tuple([z.object({ providers: z.array(provider).min(1) })]) });

/** The keys in a file that `securityFiles` wrote. `undefined` for any other. */
export const keysIn = (config: string): SecretKey[] | undefined =>
  written.safeParse(parseJson(config)).data?.resources[0].providers.flat();

export function securityFiles(record: ClusterRecord): MachineFile[] {
  const { auditPolicy = toYaml(AUDIT_POLICY), oidcCa } = record.securityFiles ?? {};
  const contents = [
    [SECURITY_FILES.encryption, hasKey(record) && encryptionConfig(keysOf(record))],
    [SECURITY_FILES.auditPolicy, isOn(record, "audit") && auditPolicy],
    [SECURITY_FILES.oidcCa, oidcCa],
  ] as const;
  return contents.flatMap(([path, content]) => (content ? { path, content, mode: 0o600 } : []));
}

const mount = (name: string, path: string, readOnly: boolean): Mapping => ({
  name,
  hostPath: path,
  mountPath: path,
  readOnly,
  pathType: "DirectoryOrCreate",
});

/** A layer of kubeadm's ClusterConfiguration. A flag that the user sets is left to the user. */
export function securitySettings(record: ClusterRecord): Mapping {
  const { apiServer, controllerManager, scheduler } = record.spec.kubeadm?.clusterConfiguration ?? {};
  const [audits, hardens] = [isOn(record, "audit"), isOn(record, "harden")];
  const everyComponent: Flags = hardens ? { profiling: "false" } : {};
  const apiFlags = {
    ...(hasKey(record) && { "encryption-provider-config": SECURITY_FILES.encryption }),
    ...(verifiesKubelets(record) && { "kubelet-certificate-authority": `${PKI}/ca.crt` }),
    ...(audits && auditFlags(record)),
    ...(hardens && { ...everyComponent, "service-account-extend-token-expiration": "false" }),
    ...oidcFlags(record),
  };
  const extraVolumes = [
    ...(hasKey(record) || audits || record.securityFiles?.oidcCa ? [mount("quorate-security", SECURITY, true)] : []),
    ...(audits ? [mount("quorate-audit", AUDIT_FOLDER, false)] : []),
  ];
  return {
    apiServer: { ...flags(apiFlags, apiServer), extraVolumes },
    controllerManager: flags(everyComponent, controllerManager),
    scheduler: flags(everyComponent, scheduler),
  };
}
