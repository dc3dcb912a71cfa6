// The default StorageClass that a node image may bring.
import type { Call } from "@quorate/sdk/internal";
import { applyManifests, parseManifests } from "../clients/kube/manifests.ts";
import type { Session } from "../session/session.ts";
import { readIfThere } from "../session/shell.ts";

/** Where kindest/node has it. */
const STORAGE = "/kind/manifests/default-storage.yaml";

export async function installStorage(session: Session, call: Call): Promise<void> {
  const source = await readIfThere(session, await session.readyServer(call.signal), STORAGE, call);
  await applyManifests(() => session.anyKube(call.signal), parseManifests(STORAGE, source), call);
}
