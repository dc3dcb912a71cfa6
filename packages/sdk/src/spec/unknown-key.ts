import { distance } from "fastest-levenshtein";
import type { z } from "zod";
import { OWNED_KUBEADM_KEYS, ownedHint } from "./owned.ts";

type JsonSchema = z.core.JSONSchema.BaseSchema;

/** A key of the schema: `parent` is dotted, with `[]` for a list's items. */
export interface KnownKey {
  readonly parent: string;
  readonly key: string;
  readonly schema: JsonSchema;
}

export const dotted = (parent: string, key: string): string => (parent === "" ? key : `${parent}.${key}`);

export function* knownKeys(schema: JsonSchema, parent = ""): Generator<KnownKey> {
  for (const option of schema.anyOf ?? []) yield* knownKeys(option, parent);
  if (typeof schema.items === "object") yield* knownKeys(schema.items as JsonSchema, `${parent}[]`);
  for (const [key, child] of Object.entries(schema.properties ?? {})) {
    yield { parent, key, schema: child as JsonSchema };
    yield* knownKeys(child as JsonSchema, dotted(parent, key));
  }
}

/** What other tools call the same thing. */
const SYNONYMS = new Map([
  ["workers", "agents"],
  ["masters", "servers"],
  ["controlplanes", "servers"],
  ["controlplane", "servers"],
]);

export function nearest(word: string, candidates: readonly string[]): string | undefined {
  const plain = (text: string): string =>
    text
      .slice(0, 100)
      .toLowerCase()
      .replace(/[-_\s]/g, "");
  const wanted = SYNONYMS.get(plain(word)) ?? plain(word);
  // Levenshtein counts two swapped letters as two edits, so ties are broken by comparing the sorted letters.
  const sorted = (text: string): string => [...text].sort().join("");
  const [best] = candidates
    .map((candidate) => ({
      candidate,
      gap: distance(wanted, plain(candidate)),
      otherLetters: distance(sorted(wanted), sorted(plain(candidate))),
    }))
    .sort((a, b) => a.gap - b.gap || a.otherLetters - b.otherLetters);
  return best && best.gap <= Math.max(wanted.length > 3 ? 2 : 1, wanted.length / 4) ? best.candidate : undefined;
}

/** How far a misplaced key would have to move. Any place inside its current mapping is nearer than any outside. */
function moveDistance(home: string, parent: string): number {
  const [to = [], from = []] = [home, parent].map((path) => path.split(".").filter(Boolean));
  const shared = from.filter((_, depth) => from.slice(0, depth + 1).every((part, at) => part === to[at])).length;
  return 100 * (from.length - shared) + to.length - shared;
}

/** Explains an unknown key: it is one that Quorate sets itself, or it is misspelt, or it is misplaced. */
export function explainUnknownKey(
  key: string,
  parent: string,
  known: readonly KnownKey[],
): { message: string; hint: string } {
  const owned = ownedHint(OWNED_KUBEADM_KEYS, key);
  if (owned && (parent.startsWith("kubeadm") || OWNED_KUBEADM_KEYS[key]))
    return { message: "cannot be set here", hint: owned };

  const siblings = known.filter((other) => other.parent === parent).map((other) => other.key);
  const near = nearest(key, siblings);
  if (near) return { message: "unknown key", hint: `Did you mean \`${near}\`?` };

  const [home] = known
    .filter((other) => other.key.toLowerCase() === key.toLowerCase() || dotted(other.parent, other.key) === key)
    .sort((a, b) => moveDistance(a.parent, parent) - moveDistance(b.parent, parent));
  if (home) {
    const place = home.parent === "" ? "at the top level" : `under \`${home.parent}\``;
    return { message: "misplaced key", hint: `It belongs ${place}, as \`${dotted(home.parent, home.key)}\`.` };
  }
  const choices = siblings.filter((sibling) => !sibling.startsWith("$"));
  const listed = choices.length === 0 ? "No key is allowed here." : `The keys here are ${choices.join(", ")}.`;
  return { message: "unknown key", hint: choices.length > 20 ? "`quorate schema` lists the keys." : listed };
}
