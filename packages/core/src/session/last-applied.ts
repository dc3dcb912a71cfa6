// The manifests, files and registries last applied, for operations that do not read the user's files.

import { type Call, capture, parseJson, type Registry } from "@quorate/sdk/internal";
import type { Content } from "../cluster/content.ts";
import type { ClusterRecord } from "../cluster/record.ts";
import { intentOf, nodesIn } from "../cluster/record-access.ts";
import type { AppliedStore } from "../store/applied.ts";
import { REGISTRY_FOLDER } from "./registry-files.ts";
import type { Session } from "./session.ts";
import { readContent, readFiles, readRegistry, readSource, type Sources, sourcesOf } from "./sources.ts";

/** Reads a file from the first running node that has it. */
async function readBack(session: Session, path: string, on: string, call: Call): Promise<Buffer | undefined> {
  const nodes = nodesIn(session.record).filter(
    ({ name, role }) => session.isRunning(name) && ["all", `${role}s`].includes(on),
  );
  for (const { name } of nodes) {
    const { exitCode, stdout } = await capture(session.fleet, name, { argv: ["cat", "--", path] }, call);
    if (exitCode === 0) return stdout;
  }
}

async function registryOn(session: Session, registry: Registry, call: Call): Promise<Content["registries"][number]> {
  const { host, caFile, passwordFile } = registry;
  const text = async (path: string): Promise<string | undefined> =>
    (await readBack(session, `${REGISTRY_FOLDER}/${path}`, "all", call))?.toString();
  const ca = caFile && (await text(`${host === "*" ? "_default" : host}/ca.crt`));
  const config = passwordFile && parseJson((await text("config.json")) ?? "");
  const { auths } = (config ?? {}) as { auths?: Record<string, { password?: string }> };
  const password = auths?.[host === "docker.io" ? "index.docker.io" : host]?.password;
  return (caFile && !ca) || (passwordFile && !password) ? readRegistry(registry) : { ...registry, ca, password };
}

/** Whether a create is unfinished. A restore is none: its etcd data has the manifests and the charts already. */
const isBeingCreated = (record: ClusterRecord): boolean =>
  record.stage !== "built" &&
  !(record.rebuild ?? record.restored ?? intentOf<Pick<ClusterRecord, "rebuild">>(record).rebuild);

const awaitsManifests = (record: ClusterRecord): boolean =>
  isBeingCreated(record) && record.manifestsDigest === undefined;

/**
 * For a record without `applied`, which has only the paths. Files are read back from the nodes, or from the user's disk
 * if no running node has them. Manifests are already in the cluster, unless its create is unfinished.
 */
async function onNodes(session: Session, call: Call): Promise<Content> {
  const { spec } = session.record;
  if (awaitsManifests(session.record)) return readContent(spec);
  if ((spec.files?.length || spec.registries?.length) && session.machines.size === 0) await session.listMachines(call);
  const files = await readFiles(
    spec,
    async (file) => (await readBack(session, file.path, file.on ?? "all", call)) ?? readSource(file),
  );
  const registries = await Promise.all((spec.registries ?? []).map((registry) => registryOn(session, registry, call)));
  return { manifests: [], files, registries };
}

export const lastApplied = async (session: Session, store: AppliedStore, call: Call): Promise<Content> =>
  (await store.read(session.record)) ?? onNodes(session, call);

/** A manifest or a chart overwrites live changes, so only an operation that `readsFiles` gets them. */
export async function sourcesFor(
  session: Session,
  store: AppliedStore,
  readsFiles: boolean,
  call: Call,
): Promise<Sources> {
  const { record } = session;
  const unknown = record.applied === undefined;
  const content = await (readsFiles && unknown ? readContent(record.spec) : lastApplied(session, store, call));
  const manifests = readsFiles || awaitsManifests(record) ? content.manifests : [];
  const charts = readsFiles || isBeingCreated(record) ? content.charts : undefined;
  const sources = sourcesOf(record.spec, { ...content, manifests, charts });
  return { ...sources, digests: { ...sources.digests, unsure: unknown && !readsFiles, uninstalls: readsFiles } };
}
