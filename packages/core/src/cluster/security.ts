// The safe defaults: which are in force, which a cluster lacks, and how it gets them.
import { posix } from "node:path";
import { type FullSpec, rivalFlagOf, type Security } from "@quorate/sdk/internal";
import { type Observation, unmanagedNodes } from "./observation.ts";
import type { ClusterRecord } from "./record.ts";
import { namesOf } from "./record-access.ts";

type Secured = Pick<ClusterRecord, "spec" | "handBuilt">;
type Default = Exclude<keyof Security, "oidc">;

const DEFAULTS: Readonly<Record<Default, string>> = {
  encryptSecrets: "encrypted Secrets",
  audit: "an audit log",
  verifyKubelets: "verified kubelets",
  harden: "the CIS benchmark's settings",
};
const KEYS = Object.keys(DEFAULTS) as Default[];

/** The user's own settings for the same purpose are kept, and Quorate then adds none. */
function hasOwn({ spec, handBuilt }: Secured, key: Default): boolean {
  const kubelet = { ...handBuilt?.kubelet, ...spec.kubeadm?.kubeletConfiguration };
  return !!(
    rivalFlagOf(spec, key) ||
    (key === "verifyKubelets" && (kubelet.tlsCertFile || kubelet.serverTLSBootstrap))
  );
}

export const isOn = (record: Secured, key: Default): boolean => !!record.spec.security?.[key] && !hasOwn(record, key);

export const hasCertifiedKubelets = (record: Secured): boolean =>
  !!record.spec.security?.verifyKubelets || hasOwn(record, "verifyKubelets");

/** The API servers begin to verify only once every kubelet has a certificate from the CA. */
export const verifiesKubelets = (record: ClusterRecord): boolean =>
  isOn(record, "verifyKubelets") && !record.roll?.certifiesKubelets;

/** The defaults are stored, and not assumed, so that a cluster that was made without them restarts nothing. */
export const withSafeDefaults = (spec: FullSpec, keys: readonly Default[] = KEYS): FullSpec => ({
  ...spec,
  security: { ...Object.fromEntries(keys.map((key) => [key, true])), ...spec.security },
  certificates: { renewBefore: "auto", ...spec.certificates },
});

/** A loss for the user to confirm. */
export function protectionsLost(
  { security: from = {} }: FullSpec,
  { security: to = {} }: FullSpec,
): string | undefined {
  const lost = Object.entries({ ...DEFAULTS, oidc: "logins by OpenID Connect" }).flatMap(([key, what]) =>
    from[key as keyof Security] && !to[key as keyof Security] ? what : [],
  );
  return lost.length > 0 ? `The cluster loses ${lost.join(", ")}` : undefined;
}

const isUnset = (record: Secured, key: Default): boolean =>
  record.spec.security?.[key] === undefined && !hasOwn(record, key);

/** A node that was joined by hand has signed its own certificate, and would lose `logs` and `exec`. */
export const lackingDefaults = (record: ClusterRecord, observed: Observation): Default[] =>
  KEYS.filter((key) => isUnset(record, key) && (key !== "verifyKubelets" || unmanagedNodes(observed).length === 0));

export function unverifiedNote(record: ClusterRecord, observed: Observation): string[] {
  const byHand = namesOf(unmanagedNodes(observed)).join(", ");
  if (!byHand || !isUnset(record, "verifyKubelets")) return [];
  return [
    `kubelets are not verified, since ${byHand} joined by hand: apply \`security.verifyKubelets: true\`, and then give those kubelets \`serverTLSBootstrap: true\``,
  ];
}

function ownKeyNote({ spec }: ClusterRecord): string[] {
  const inPod = rivalFlagOf(spec, "encryptSecrets")?.value;
  if (!inPod) return [];
  const mounts = spec.kubeadm?.clusterConfiguration?.apiServer?.extraVolumes ?? [];
  const mount = mounts.find(({ mountPath }) => !posix.relative(mountPath, inPod).startsWith(".."));
  const path = mount ? posix.join(mount.hostPath, posix.relative(mount.mountPath, inPod)) : inPod;
  if (spec.files?.some((file) => file.path === path)) return [];
  return [
    `no snapshot and no new server has the key of its Secrets: list ${path} under \`files\` with \`on: servers\`, and apply that`,
  ];
}

export function securityNotes(record: ClusterRecord, observed: Observation): string[] {
  const lacks = [
    ...lackingDefaults(record, observed).map((key) => DEFAULTS[key]),
    ...(record.spec.certificates?.renewBefore ? [] : ["renewal of its certificates"]),
  ].join(", ");
  return [
    ...(lacks ? [`it lacks ${lacks}: run \`quorate secure ${record.name}\``] : []),
    ...unverifiedNote(record, observed),
    ...ownKeyNote(record),
  ];
}
