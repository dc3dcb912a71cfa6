// Finds manual edits in a static pod's manifest or the kubelet's files, by comparing them with what kubeadm wrote.
import { isMapping } from "@quorate/sdk/internal";
import { parseDocument } from "yaml";
import { canonicalForm } from "../cluster/digests.ts";

/** A file's settings, keyed by readable names such as `--v`, `mount /srv` and `maxPods`. */
export type Settings = ReadonlyMap<string, string>;

export interface Flag {
  readonly name: string;
  readonly value: string;
}

export type Mapping = Record<string, unknown>;

/** Ignored: these flags differ on every server that joined, and have no effect once a member has data. */
const JOIN_FLAGS = /^--initial-cluster(-token)?$/;
/** Ignored: kubeadm mounts whichever of these folders exist when it runs. */
const SYSTEM_MOUNTS = /^mount \/(etc|usr)\/.*(ca-certificates|pki\/ca-trust|pki\/tls\/certs)$|^mount \/etc\/pki$/;
/** Ignored: kubeadm sets this only while systemd-resolved runs. */
const RESOLVED = "/run/systemd/resolve/resolv.conf";

/** Kubelet flags that kubeadm or Quorate writes, or drops when a new kubelet no longer has them. */
const KUBEADM_FLAGS = ["node-ip", "hostname-override", "container-runtime-endpoint", "pod-infra-container-image"];
const KUBEADM_ARGS = /^KUBELET_KUBEADM_ARGS=(["']?)(.*)\1\s*$/m;

const mappingOf = (value: unknown): Mapping => (isMapping(value) ? value : {});
const listOf = (value: unknown): Mapping[] => (Array.isArray(value) ? value.map(mappingOf) : []);

/** `undefined` for a file that cannot be parsed: nothing runs from it, so it has no edits to keep. */
export function documentIn(text: string | undefined): Mapping | undefined {
  const document = parseDocument(text ?? "", { version: "1.1", uniqueKeys: false });
  const value: unknown = document.errors.length === 0 ? document.toJS() : undefined;
  return isMapping(value) ? value : undefined;
}

/** Parses `--name=value`, `--name value` and `--name`. */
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

/** The flags that the user has added to `kubeadm-flags.env`. A node keeps them. */
export const userFlagsIn = (env: string): Flag[] =>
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
  const flags = flagsIn([command ?? [], args ?? []].flat().map(String));
  const entries: [string, unknown][] = [
    ...flags.map(({ name, value }): [string, unknown] => [`--${name}`, value]),
    ...listOf(env).map(({ name, ...source }): [string, unknown] => [`variable ${name}`, source]),
    ...mounts,
    ...others.map((other): [string, unknown] => [`container ${other.name}`, other]),
    ...named("", container),
    ...named("spec.", pod),
    ...named("label ", mappingOf(metadata).labels),
    ...named("annotation ", mappingOf(metadata).annotations),
  ];
  return settingsOf(entries.filter(([key]) => !JOIN_FLAGS.test(key) && !SYSTEM_MOUNTS.test(key)));
}

const leavesOf = (prefix: string, value: unknown): [string, unknown][] =>
  named(prefix, value).flatMap(([key, inner]) => (isMapping(inner) ? leavesOf(`${key}.`, inner) : [[key, inner]]));

/** The kubelet's configuration, and the parts of `kubeadm-flags.env` that `userFlagsIn` does not keep. */
export function kubeletSettings({ containerRuntimeEndpoint: _socket, ...config }: Mapping, env = ""): Settings {
  const variables = [...env.replace(KUBEADM_ARGS, "").matchAll(/^(\w+)=(.*)$/gm)];
  return settingsOf([
    ...leavesOf("", config).filter(([, value]) => value !== "" && value !== "0s" && value !== RESOLVED),
    ["--node-ip", kubeletFlagsIn(env).findLast(({ name }) => name === "node-ip")?.value],
    ...variables.map(([, name, value]): [string, unknown] => [`variable ${name}`, { value }]),
  ]);
}

interface Versions {
  /** What kubeadm writes from the node's current configuration. */
  readonly written: Settings;
  readonly present: Settings;
  /** What kubeadm writes from the new configuration. */
  readonly wanted: Settings;
}

const keysOf = (...all: Settings[]): string[] => [...new Set(all.flatMap((settings) => [...settings.keys()]))];

/** The settings that were edited by hand, except where the new configuration has the same value. */
export const editsIn = ({ written, present, wanted }: Versions): string[] =>
  keysOf(present, written).filter((key) => ![written.get(key), wanted.get(key)].includes(present.get(key)));

/** True if the file already has every wanted change, so that it need not be written again. */
export const hasWantedChanges = ({ written, present, wanted }: Versions): boolean =>
  keysOf(written, wanted).every((key) => [written.get(key), present.get(key)].includes(wanted.get(key)));

/** Only plain values are shown, since a variable or a container may hold a secret. */
export function describeEdit(key: string, { present, wanted }: Versions): string {
  const [has, would] = [present.get(key), wanted.get(key)];
  if (has === undefined) return `${key} was removed`;
  if (/^[{[]/.test(has) || /secret|password|token$/i.test(key))
    return `${key} was ${would === undefined ? "added" : "changed"}`;
  return would === undefined ? `${key}=${has} was added` : `${key} is ${has}, and would be ${would}`;
}
