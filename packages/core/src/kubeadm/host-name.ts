// Lets pods resolve the name of the driver's machine, by copying its entry in a node's /etc/hosts to CoreDNS.
import { isIPv4 } from "node:net";
import { type Call, HOST_NAME } from "@quorate/sdk/internal";
import { parse } from "yaml";
import type { Manifest } from "../cluster/content.ts";
import type { Session } from "../session/session.ts";
import { readIfThere } from "../session/shell.ts";

export async function hostAddressOn(session: Session, node: string, call: Call): Promise<string | undefined> {
  const entries = (await readIfThere(session, node, "/etc/hosts", call)).split("\n").map((line) => line.split(/\s+/));
  return entries.find(([address = "", ...names]) => isIPv4(address) && names.includes(HOST_NAME))?.[0];
}

/** Adds a zone for that name to CoreDNS's ConfigMap, and returns any other manifest unchanged. */
export function withHostZone(manifest: Manifest, address: string): Manifest {
  if (manifest.kind !== "ConfigMap") return manifest;
  const map = parse(manifest.text);
  const zone = `${HOST_NAME}:53 {\n    hosts {\n       ${address} ${HOST_NAME}\n    }\n}\n`;
  return { ...manifest, text: JSON.stringify({ ...map, data: { ...map.data, Corefile: map.data.Corefile + zone } }) };
}
