// Telling an edit by hand from what kubeadm wrote, in a static pod's manifest or the kubelet's files.
import { isMapping } from "@quorate/sdk/internal";
import { parseDocument } from "yaml";
import { canonicalForm } from "../cluster/digests.ts";

/** What a file says, by the name that a person would give each part: `--v`, `mount /srv`, `maxPods`. */
export type Settings = ReadonlyMap<string, string>;

export interface Flag {
  readonly name: string;
  readonly value: string;
}

type Mapping = Record<string, unknown>;

/** A joiner's differ from those of kubeadm's configuration, and mean nothing once a member has data. */
const OF_THE_JOIN = /^--initial-cluster(-token)?$/;
/** kubeadm mounts those of these folders that the machine has just then. */
const OF_THE_SYSTEM = /^mount \/(etc|usr)\/.*(ca-certificates|pki\/ca-trust|pki\/tls\/certs)$|^mount \/etc\/pki$/;
/** kubeadm names this for as long as systemd-resolved runs. */
const RESOLVED = "/run/systemd/resolve/resolv.conf";

/** kubeadm or Quorate writes these again, or leaves them out where the new kubelet no longer has them. */
const KUBEADM_FLAGS = ["node-ip", "hostname-override", "container-runtime-endpoint", "pod-infra-container-image"];
const KUBEADM_ARGS = /^KUBELET_KUBEADM_ARGS=(["']?)(.*)\1\s*$/m;

const mappingOf = (value: unknown): Mapping => (isMapping(value) ? value : {});
const listOf = (value: unknown): Mapping[] => (Array.isArray(value) ? value.map(mappingOf) : []);

/** Nothing runs from a file that cannot be parsed, so there is nothing in it to keep. */
export function documentIn(text: string | undefined): Mapping | undefined {
  const document = parseDocument(text ?? "", { version: "1.1", uniqueKeys: false });
  const value: unknown = document.errors.length === 0 ? document.toJS() : undefined;
  return isMapping(value) ? value : undefined;
}

/** `--name=value`, `--name value` and `--name` alike. */
export function flagsIn(words: readonly string[]): Flag[] {
  const flags: { name: string; words: string[] }[] = [];
  for (const word of words) {
    const [, name, value] = word.match(/^--?([a-z][^=]*)(?:=(.*))?$/is) ?? [];
    if (name) flags.push({ name, words: value === undefined ? [] : [value] });
    else flags.at(-1)?.words.push(word);
  }
  return flags.map(({ name, words }) => ({ name, value: words.length > 0 ? words.join(" ") : "true" }));
}

const kubeletFlagsIn = (env: string): Flag[] =>
  flagsIn(env.match(KUBEADM_ARGS)?.[2]?.split(/\s+/).filter(Boolean) ?? []);

/** The flags in `kubeadm-flags.env` that are the user's, and that a node keeps. */
export const ownFlagsIn = (env: string): Flag[] =>
  kubeletFlagsIn(env).filter(({ name }) => !KUBEADM_FLAGS.includes(name));

function settingsOf(entries: readonly (readonly [string, unknown])[]): Settings {
  const settings = new Map<string, string>();
  for (const [key, raw] of entries) {
    const value = canonicalForm(raw) ?? undefined;
    if (value === undefined) continue;
    const text = typeof value === "object" ? JSON.stringify(value) : String(value);
    settings.set(key, [settings.get(key) ?? [], text].flat().sort().join(","));
  }
  return settings;
}

const named = (prefix: string, value: unknown): [string, unknown][] =>
  Object.entries(mappingOf(value)).map(([key, inner]) => [prefix + key, inner]);

export function manifestSettings({ metadata, spec }: Mapping, component: string): Settings {
  const { containers, initContainers, volumes, ...pod } = mappingOf(spec);
  const main = listOf(containers).find(({ name }) => name === component) ?? {};
  const { command, args, env, volumeMounts, ...container } = main;
  const others = [...listOf(containers), ...listOf(initContainers)].filter((each) => each !== main);
  const mounts = listOf(volumeMounts).map(({ name, mountPath, readOnly, ...mount }): [string, unknown] => {
    const { name: _name, hostPath, ...source } = listOf(volumes).find((volume) => volume.name === name) ?? {};
    return [`mount ${mountPath}`, { ...mount, ...source, path: mappingOf(hostPath).path, readOnly: readOnly === true }];
  });
  const entries: [string, unknown][] = [
    ...flagsIn([command ?? [], args ?? []].flat().map(String)).map(({ name, value }): [string, unknown] => [
      `--${name}`,
      value,
    ]),
    ...listOf(env).map(({ name, ...source }): [string, unknown] => [`variable ${name}`, source]),
    ...mounts,
    ...others.map((other): [string, unknown] => [`container ${other.name}`, other]),
    ...named("", container),
    ...named("spec.", pod),
    ...named("label ", mappingOf(metadata).labels),
    ...named("annotation ", mappingOf(metadata).annotations),
  ];
  return settingsOf(entries.filter(([key]) => !OF_THE_JOIN.test(key) && !OF_THE_SYSTEM.test(key)));
}

const leavesOf = (prefix: string, value: unknown): [string, unknown][] =>
  named(prefix, value).flatMap(([key, inner]) => (isMapping(inner) ? leavesOf(`${key}.`, inner) : [[key, inner]]));

/** Of its configuration, and of what `ownFlagsIn` does not keep from `kubeadm-flags.env`. */
export function kubeletSettings({ containerRuntimeEndpoint: _socket, ...config }: Mapping, env = ""): Settings {
  const variables = [...env.replace(KUBEADM_ARGS, "").matchAll(/^(\w+)=(.*)$/gm)];
  return settingsOf([
    ...leavesOf("", config).filter(([, value]) => value !== "" && value !== "0s" && value !== RESOLVED),
    ["--node-ip", kubeletFlagsIn(env).findLast(({ name }) => name === "node-ip")?.value],
    ...variables.map(([, name, value]): [string, unknown] => [`variable ${name}`, { value }]),
  ]);
}

export interface Versions {
  /** What kubeadm makes of the configuration that the node has. */
  readonly written: Settings;
  readonly present: Settings;
  /** What it makes of the one that the node is to get. */
  readonly wanted: Settings;
}

const keysOf = (...all: Settings[]): string[] => [...new Set(all.flatMap((settings) => [...settings.keys()]))];

/** The parts that were edited, and that the wanted settings do not have in the same way. */
export const editsIn = ({ written, present, wanted }: Versions): string[] =>
  keysOf(present, written).filter((key) => ![written.get(key), wanted.get(key)].includes(present.get(key)));

/** The file has every change that is wanted, and so can stay as it is. */
export const lacksNothing = ({ written, present, wanted }: Versions): boolean =>
  keysOf(written, wanted).every((key) => [written.get(key), present.get(key)].includes(wanted.get(key)));

/** Only plain values are shown, since a variable or a container may hold a secret. */
export function describeEdit(key: string, { present, wanted }: Versions): string {
  const [has, would] = [present.get(key), wanted.get(key)];
  if (has === undefined) return `${key} was removed`;
  if (/^[{[]/.test(has) || /secret|password|token$/i.test(key))
    return `${key} was ${would === undefined ? "added" : "changed"}`;
  return would === undefined ? `${key}=${has} was added` : `${key} is ${has}, and would be ${would}`;
}
