// Reads the files that a spec names from the daemon's machine. Only `create`, `apply` and `scale` read its content.
import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import {
  decodeText,
  errnoOf,
  type FullSpec,
  fileFault,
  type MachineFile,
  type Registry,
  type Role,
  refusal,
  sha256,
  yamlFault,
} from "@quorate/sdk/internal";
import { parseDocument } from "yaml";
import { parseManifests } from "../clients/kube/manifests.ts";
import { releaseDigest } from "../cluster/charts.ts";
import type { Content, Manifest } from "../cluster/content.ts";
import { CA_NAMES, type CAs, type CaName, type ClusterRecord, type Inputs, type KeyPair } from "../cluster/record.ts";
import { CA_INFO, haveOneKey } from "../pki/authorities.ts";
import { caIn, isDer, type Text } from "../pki/pem.ts";
import type { Digests } from "../plan/planning.ts";
import { toYaml } from "../yaml.ts";
import { download } from "./downloads.ts";
import { hasLoginHeaders, type ReadRegistry } from "./registry-files.ts";

export const LARGEST_BYTES = 16 * 2 ** 20;

export interface Sources extends Content {
  readonly digests: Digests;
}

const unreadable = (path: string, key: string, error: unknown): Error =>
  refusal("unreadable-file", `Cannot read ${path}, which \`${key}\` names: ${fileFault(error)}`);

export async function read(path: string, key: string): Promise<Buffer> {
  try {
    const file = await stat(path);
    if (!file.isFile()) throw new Error("it is not a file");
    if (file.size > LARGEST_BYTES) throw new Error(`it is over the limit of ${LARGEST_BYTES / 2 ** 20} MiB`);
    return await readFile(path);
  } catch (error) {
    throw unreadable(path, key, error);
  }
}

export const readText = async (path: string, key: string): Promise<string> => decodeText(await read(path, key), path);

const digestOf = (parts: readonly string[]): string | undefined =>
  parts.length > 0 ? sha256(JSON.stringify(parts)) : undefined;

/** The external etcd's CA, and the client certificate and key for it. */
export async function readEtcdCredential({ etcd }: FullSpec): Promise<{ ca: string; cert: string; key: string }> {
  const pem = async (key: "caFile" | "certFile" | "keyFile", kind: string): Promise<string> => {
    const path = etcd?.external?.[key] ?? "";
    const text = await readText(path, `etcd.external.${key}`);
    if (text.includes(`${kind}-----`) && !text.includes("ENCRYPTED")) return text;
    throw refusal(
      "unreadable-file",
      `${path}, which \`etcd.external.${key}\` names, holds no unencrypted ${kind.toLowerCase()} in PEM`,
    );
  };
  return {
    ca: await pem("caFile", "CERTIFICATE"),
    cert: await pem("certFile", "CERTIFICATE"),
    key: await pem("keyFile", "PRIVATE KEY"),
  };
}

/** The credential last applied, or else the one in the spec's files. */
export const etcdCredentialOf = async (record: ClusterRecord): ReturnType<typeof readEtcdCredential> =>
  record.etcdCredential ?? readEtcdCredential(record.spec);

async function readUserCA({ certificates }: FullSpec, name: CaName): Promise<KeyPair | undefined> {
  const { key } = CA_INFO[name];
  const paths = certificates?.[key];
  const text = async (path: string): Promise<Text> => {
    const bytes = await read(path, `certificates.${key}`);
    return { path, text: isDer(bytes) ? "" : decodeText(bytes, path) };
  };
  return paths && caIn(await text(paths.certFile), await text(paths.keyFile));
}

/** The CAs that the user supplied in `certificates`. `unusable` handles a bad one: it throws, or skips that CA. */
export async function readUserCAs(
  spec: FullSpec,
  unusable = (error: unknown): undefined | Promise<never> => Promise.reject(error),
): Promise<Partial<CAs>> {
  const own: Partial<Record<CaName, KeyPair>> = {};
  for (const name of CA_NAMES) {
    const pair = await readUserCA(spec, name).catch(unusable);
    const twin = CA_NAMES.find((other) => pair && own[other] && haveOneKey(own[other], pair));
    if (twin)
      throw refusal(
        "bad-authority",
        `\`certificates.${CA_INFO[twin].key}\` and \`certificates.${CA_INFO[name].key}\` are one CA`,
        "Use a separate CA for each. Otherwise a client certificate from one would be accepted by both.",
      );
    own[name] = pair;
  }
  return own;
}

async function readCertificates(path: string, key: string): Promise<string> {
  const text = await readText(path, key);
  if (text.includes("CERTIFICATE-----")) return text;
  throw refusal("unreadable-file", `${path}, which \`${key}\` names, holds no certificate in PEM`);
}

async function readAuditPolicy(path: string): Promise<string> {
  const text = await readText(path, "security.audit.policyFile");
  const policy = parseDocument(text);
  const [error] = policy.errors;
  if (!error && policy.get("kind") === "Policy" && policy.has("rules")) return text;
  const why = error
    ? `on line ${error.linePos?.[0].line}, ${yamlFault(error).message}`
    : "it needs `kind: Policy` and `rules`";
  throw refusal("unreadable-file", `${path}, which \`security.audit.policyFile\` names, is no audit policy: ${why}`);
}

export async function readSecurityFiles({ security = {} }: FullSpec): Promise<Inputs["securityFiles"]> {
  const policyFile = typeof security.audit === "object" ? security.audit.policyFile : undefined;
  const caFile = security.oidc ? security.oidc.caFile : undefined;
  if (!policyFile && !caFile) return undefined;
  return {
    auditPolicy: policyFile && (await readAuditPolicy(policyFile)),
    oidcCa: caFile && (await readCertificates(caFile, "security.oidc.caFile")),
  };
}

export async function readRegistry(registry: Registry): Promise<ReadRegistry> {
  const { caFile, passwordFile } = registry;
  const ca = caFile && (await readCertificates(caFile, "registries"));
  const password = passwordFile && (await readText(passwordFile, "registries")).trim();
  if (passwordFile && !password)
    throw refusal("unreadable-file", `${passwordFile}, which \`registries\` names, is empty`);
  return { ...registry, ca, password };
}

/** The ConfigMap that announces the local registry to tools such as Tilt and Skaffold (KEP-1755). */
function registryNotice(port: number): Manifest[] {
  const metadata = { name: "local-registry-hosting", namespace: "kube-public" };
  const data = { "localRegistryHosting.v1": toYaml({ host: `localhost:${port}` }) };
  return parseManifests("localRegistry", toYaml({ apiVersion: "v1", kind: "ConfigMap", metadata, data }));
}

/** A folder stands for the YAML and JSON files in it, in the order of their names, as with kubectl. */
async function manifestPaths(path: string): Promise<string[]> {
  const names = await readdir(path).catch((error: unknown) => {
    if (errnoOf(error) === "EACCES") throw unreadable(path, "manifests", error);
  });
  if (!names) return [path];
  const found = names.filter((name) => /^[^.].*\.(ya?ml|json)$/i.test(name)).sort();
  if (found.length === 0)
    throw refusal(
      "unreadable-file",
      `The folder ${path}, which \`manifests\` names, holds no .yaml, .yml or .json file`,
    );
  return found.map((name) => join(path, name));
}

async function readManifests({ manifests: entries = [], localRegistry }: FullSpec): Promise<Manifest[]> {
  const manifests = localRegistry ? registryNotice(localRegistry) : [];
  const take = (source: string, bytes: Buffer): number =>
    manifests.push(...parseManifests(source, decodeText(bytes, source)));
  for (const entry of entries) {
    if (typeof entry === "string")
      for (const path of await manifestPaths(entry)) take(path, await read(path, "manifests"));
    else if ("content" in entry) take(entry.name, Buffer.from(entry.content));
    else take(entry.url.split("?")[0] ?? "", await download(entry.url, entry.sha256, LARGEST_BYTES));
  }
  return manifests;
}

type FileEntry = NonNullable<FullSpec["files"]>[number];

export const readSource = async ({ source, content = "" }: FileEntry): Promise<Buffer> =>
  source === undefined ? Buffer.from(content) : read(source, "files");

export async function readFiles(spec: FullSpec, contentOf = readSource): Promise<Content["files"]> {
  const files: Record<Role, MachineFile[]> = { server: [], agent: [] };
  for (const entry of spec.files ?? []) {
    const { path, mode = "0600", on = "all" } = entry;
    const file = { path, content: await contentOf(entry), mode: Number.parseInt(mode, 8) };
    if (on !== "agents") files.server.push(file);
    if (on !== "servers") files.agent.push(file);
  }
  return files;
}

export const readContent = async (spec: FullSpec): Promise<Content> => ({
  manifests: await readManifests(spec),
  files: await readFiles(spec),
  registries: await Promise.all((spec.registries ?? []).map(readRegistry)),
});

/** Adds the digests that the nodes' marks and the record hold once this content is applied. */
export function sourcesOf({ localRegistry, charts = [] }: FullSpec, content: Content): Sources {
  const { manifests, files, registries } = content;
  const filesDigest = (role: Role): string | undefined =>
    digestOf(files[role].map(({ path, mode, content }) => `${path} ${mode} ${sha256(content)}`));
  const pulling = digestOf(
    [...registries, ...(localRegistry ? [localRegistry] : [])].map((each) => JSON.stringify(each)),
  );
  const releases = charts.flatMap((chart) => {
    const found = content.charts?.find(({ name }) => name === chart.name);
    return found ? [[chart.name, releaseDigest(chart, found)] as const] : [];
  });
  const digests = {
    charts: new Map(releases),
    uninstalls: true,
    manifests: digestOf(manifests.map(({ text }) => text)),
    files: { server: filesDigest("server"), agent: filesDigest("agent") },
    // A node whose mark lacks "headers" still has those passwords in the kubelet's file, and needs new files.
    registries: hasLoginHeaders(registries) ? `${pulling} headers` : pulling,
  };
  return { ...content, digests };
}
