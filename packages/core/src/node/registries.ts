import { type Call, installFiles } from "@quorate/sdk/internal";
import { NO_REGISTRIES } from "../plan/planning.ts";
import { REGISTRY_FOLDER, registryFiles } from "../session/registry-files.ts";
import type { Session } from "../session/session.ts";
import { change, script } from "../session/shell.ts";
import linkScript from "./registries.sh";

export async function setRegistries(session: Session, node: string, call: Call): Promise<void> {
  const { registries, digests } = await session.sources(call);
  const { spec, published } = session.record;
  const inside = spec.localRegistry && published?.registry;
  const local = inside
    ? [{ host: `localhost:${spec.localRegistry}`, mirrors: [`http://${inside.host}:${inside.port}`] }]
    : [];
  const files = registryFiles([...registries.filter(({ host }) => host !== local[0]?.host), ...local]);
  const entries = new Set(files.map(({ path }) => path.slice(REGISTRY_FOLDER.length + 1).split("/")[0] ?? ""));
  const link = script("Setting up registries", linkScript, REGISTRY_FOLDER, ...entries);
  const command = files.length > 0 ? await installFiles(files, link) : link;
  await change(session, node, { ...command, mark: "registries", digest: digests.registries ?? NO_REGISTRIES }, call);
}
