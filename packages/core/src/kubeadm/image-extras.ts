// What a machine brings with it for the cluster: a name for the driver's machine, and a default StorageClass.
import { isIPv4 } from "node:net";
import { type Call, HOST_NAME } from "@quorate/sdk/internal";
import { parse } from "yaml";
import { applyManifests, type Manifest, parseManifests } from "../kube/manifests.ts";
import type { Session } from "../machine/session.ts";
import { look, script } from "../machine/shell.ts";

/** Where kindest/node has it. */
const STORAGE = "/kind/manifests/default-storage.yaml";

const readIfThere = (session: Session, node: string, path: string, call: Call): Promise<string> =>
  look(session, node, script(`Reading ${path}`, '[[ ! -f $1 ]] || cat "$1"', path), call);

export async function installStorage(session: Session, call: Call): Promise<void> {
  const source = await readIfThere(session, await session.readyServer(call.signal), STORAGE, call);
  await applyManifests(() => session.anyKube(call.signal), parseManifests(STORAGE, source), call);
}

export async function hostAddressOn(session: Session, node: string, call: Call): Promise<string | undefined> {
  const entries = (await readIfThere(session, node, "/etc/hosts", call)).split("\n").map((line) => line.split(/\s+/));
  return entries.find(([address = "", ...names]) => isIPv4(address) && names.includes(HOST_NAME))?.[0];
}

/** CoreDNS's ConfigMap gains a zone for the name, and every other manifest stays as it is. */
export function withHostZone(manifest: Manifest, address: string): Manifest {
  if (manifest.kind !== "ConfigMap") return manifest;
  const map = parse(manifest.text);
  const zone = `${HOST_NAME}:53 {\n    hosts {\n       ${address} ${HOST_NAME}\n    }\n}\n`;
  return { ...manifest, text: JSON.stringify({ ...map, data: { ...map.data, Corefile: map.data.Corefile + zone } }) };
}
