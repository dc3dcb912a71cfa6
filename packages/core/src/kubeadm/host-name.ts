// Lets pods resolve the names that a driver has given its machines, by copying them from /etc/hosts to CoreDNS.
import { isIP, isIPv4 } from "node:net";
import { type Call, HOST_NAME } from "@quorate/sdk/internal";
import { parse } from "yaml";
import type { Manifest } from "../cluster/content.ts";
import type { Session } from "../session/session.ts";
import { readIfThere } from "../session/shell.ts";

type Entry = readonly [address: string, name: string];

const EVERY_MACHINE_HAS = /^(localhost\d?($|\.)|ip6-)/;

/** Podman copies such entries from its host. In a pod they would mean the pod itself. */
const isOwnMachine = (address: string): boolean => /^(127\.|0\.0\.0\.0$|::1?$)/.test(address);

/** A `bare` machine's file is its owner's, so it gives only the name of the driver's machine. */
export function hostEntriesIn(hosts: string, node: string, bare: boolean): Entry[] {
  const lines = hosts.split("\n").map((line) => line.replace(/#.*/, "").trim().toLowerCase().split(/\s+/));
  const isShared = (address: string, name: string): boolean =>
    name === HOST_NAME
      ? isIPv4(address)
      : !bare && isIP(address) > 0 && !isOwnMachine(address) && /^[\w.-]+$/.test(name);
  return lines
    .filter((line) => !line.includes(node) || line.includes(HOST_NAME))
    .flatMap(([address = "", ...names]) => names.map((name): Entry => [address, name]))
    .filter(([address, name]) => isShared(address, name) && !EVERY_MACHINE_HAS.test(name));
}

export const hostEntriesOn = async (session: Session, node: string, call: Call): Promise<Entry[]> =>
  hostEntriesIn(await readIfThere(session, node, "/etc/hosts", call), node, session.record.bare);

/** Adds a zone for each name to CoreDNS's ConfigMap. A zone also holds the names below it, which are forwarded. */
export function withHostZones(manifest: Manifest, entries: readonly Entry[]): Manifest {
  if (manifest.kind !== "ConfigMap" || entries.length === 0) return manifest;
  const map = parse(manifest.text);
  const zones = [...new Set(entries.map(([, name]) => `${name}:53`))].join(" ");
  const hosts = entries.map((entry) => `       ${entry.join(" ")}\n`).join("");
  const block = `${zones} {\n    hosts {\n${hosts}       fallthrough\n    }\n    forward . /etc/resolv.conf\n}\n`;
  return { ...manifest, text: JSON.stringify({ ...map, data: { ...map.data, Corefile: map.data.Corefile + block } }) };
}
