// The content of the local files that a spec names: manifests, charts, files for the nodes, and registry credentials.
import {
  type FullSpec,
  type MachineFile,
  type Registry,
  type Role,
  type SpecChange,
  sha256,
} from "@quorate/sdk/internal";
import type { ReadChart } from "./charts.ts";
import { MASK } from "./masks.ts";
import type { Inputs } from "./record.ts";

export interface Manifest {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
  /** As written, so that the API server reads it just as it would from kubectl. */
  readonly text: string;
}

export interface Content {
  readonly manifests: readonly Manifest[];
  /** Absent if there are none. */
  readonly charts?: readonly ReadChart[];
  readonly files: Readonly<Record<Role, readonly MachineFile[]>>;
  readonly registries: readonly (Registry & { readonly ca?: string; readonly password?: string })[];
}

const shortDigest = (content: string | Uint8Array): string => `sha256:${sha256(content).slice(0, 12)}`;

/** Digests, by the path that a plan shows. A password is not hashed, since a digest invites a dictionary attack. */
function digestsByPath({ manifests, files, registries }: Content): Map<string, string> {
  const digests = new Map<string, string>();
  for (const { kind, namespace, name, text } of manifests)
    digests.set(`manifests[${kind} ${namespace ? `${namespace}/` : ""}${name}]`, shortDigest(text));
  for (const { path, content } of [...files.server, ...files.agent])
    digests.set(`files[${path}].content`, shortDigest(content));
  for (const { host, ca } of registries) if (ca) digests.set(`registries[${host}].ca`, shortDigest(ca));
  for (const { host, password } of registries) if (password) digests.set(`registries[${host}].password`, password);
  return digests;
}

/** Lists new and edited content. Content dropped from the spec stays in the cluster, so it is no change. */
export function contentChanges(before: Content, after: Content): SpecChange[] {
  const earlier = digestsByPath(before);
  return [...digestsByPath(after)].flatMap(([path, to]) => {
    const from = earlier.get(path);
    if (from === to) return [];
    return path.endsWith("].password") ? { path, from: from && MASK, to: MASK } : { path, from, to };
  });
}

export function securityChanges(before: Inputs["securityFiles"], after: Inputs["securityFiles"]): SpecChange[] {
  const paths = { auditPolicy: "security.audit.policyFile", oidcCa: "security.oidc.caFile" };
  return (["auditPolicy", "oidcCa"] as const).flatMap((file) => {
    const [from, to] = [before?.[file], after?.[file]].map((text) => text && shortDigest(text));
    return from === to ? [] : { path: `${paths[file]}.content`, from, to };
  });
}

/** Hides digests from viewers of an operation, who could use one to guess a short file's content. */
export function withoutDigests(change: SpecChange): SpecChange {
  if (!String(change.to).startsWith("sha256:")) return change;
  return { ...change, from: change.from && "the earlier content", to: "the new content" };
}

/** Whether these settings name the file, or a folder that holds it. */
function mentions(settings: unknown, path: string): boolean {
  if (typeof settings === "string")
    return settings.includes(path) || (settings.startsWith("/") && path.startsWith(`${settings.replace(/\/$/, "")}/`));
  return typeof settings === "object" && Object.values(settings ?? {}).some((inner) => mentions(inner, path));
}

/** Increments `reloads` for each role whose control plane or kubelet must restart to read a changed file. */
export function reloadsFor(
  { kubeadm }: FullSpec,
  reloads: Inputs["reloads"],
  before: Content,
  after: Content,
  serverInputChanged: boolean,
): Inputs["reloads"] {
  const readers = {
    server: [kubeadm?.clusterConfiguration, kubeadm?.kubeletConfiguration],
    agent: kubeadm?.kubeletConfiguration,
  };
  const restarts = (role: Role): boolean =>
    after.files[role].some(({ path, content }) => {
      const old = before.files[role].find((file) => file.path === path);
      return old && sha256(old.content) !== sha256(content) && mentions(readers[role], path);
    });
  const roles = (["server", "agent"] as const).filter(
    (role) => restarts(role) || (role === "server" && serverInputChanged),
  );
  if (roles.length === 0) return reloads;
  return { ...reloads, ...Object.fromEntries(roles.map((role) => [role, (reloads?.[role] ?? 0) + 1])) };
}
