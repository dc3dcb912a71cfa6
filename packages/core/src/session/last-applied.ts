// The content that an operation works from when it takes in none of its own.
import { type Call, capture, parseJson, type Registry } from "@quorate/sdk/internal";
import type { Content } from "../cluster/content.ts";
import { type ClusterRecord, nodesIn } from "../cluster/record.ts";
import type { AppliedStore } from "../store/applied.ts";
import type { Session } from "./session.ts";
import { readContent, readFiles, readRegistry, readSource } from "./sources.ts";

const REGISTRIES = "/etc/quorate/registries";

/** From the first running node that has the file. */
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
    (await readBack(session, `${REGISTRIES}/${path}`, "all", call))?.toString();
  const ca = caFile && (await text(`${host === "*" ? "_default" : host}/ca.crt`));
  const config = passwordFile && parseJson((await text("config.json")) ?? "");
  const { auths } = (config ?? {}) as { auths?: Record<string, { password?: string }> };
  const password = auths?.[host === "docker.io" ? "index.docker.io" : host]?.password;
  return (caFile && !ca) || (passwordFile && !password) ? readRegistry(registry) : { ...registry, ca, password };
}

/** A restore onto new machines also begins with no cluster, but its data has the manifests. */
export const lacksManifests = ({ stage, manifestsDigest, operation: { kind } }: ClusterRecord): boolean =>
  stage !== "built" && manifestsDigest === undefined && kind !== "restore" && kind !== "recover";

/**
 * A record with no `applied` has only the paths. The nodes then hold what was applied, and the user's disk serves for
 * what no running node has. The manifests are in the cluster, unless its create is unfinished.
 */
async function onNodes(session: Session, call: Call): Promise<Content> {
  const { spec } = session.record;
  if (lacksManifests(session.record)) return readContent(spec);
  if ((spec.files?.length || spec.registries?.length) && session.machines.size === 0) await session.listMachines(call);
  return {
    manifests: [],
    files: await readFiles(
      spec,
      async (file) => (await readBack(session, file.path, file.on ?? "all", call)) ?? readSource(file),
    ),
    registries: await Promise.all((spec.registries ?? []).map((registry) => registryOn(session, registry, call))),
  };
}

export const lastApplied = async (session: Session, store: AppliedStore, call: Call): Promise<Content> =>
  (await store.read(session.record)) ?? onNodes(session, call);
