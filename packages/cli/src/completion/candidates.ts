import type { Command } from "@oclif/core";

export interface Names {
  clusters(): Promise<string[]>;
  nodes(cluster: string): Promise<string[]>;
}

/** Commands whose `name` is a new cluster, a driver or a user, so existing clusters are not suggested. */
const TAKES_NO_EXISTING_CLUSTER = /^(create|init|driver:.*|daemon:.*)$/;

type Flag = Command.Loadable["flags"][string];

async function afterCommand(
  id: string,
  command: Command.Loadable,
  words: readonly string[],
  current: string,
  names: Names,
): Promise<readonly string[]> {
  const flags = Object.entries<Flag>(command.flags).filter(([, { hidden }]) => !hidden);
  const optionOf = (word = ""): Flag | undefined =>
    flags.find(
      ([name, { char, aliases = [], type }]) =>
        type === "option" && [`-${char}`, ...[name, ...aliases].map((each) => `--${each}`)].includes(word),
    )?.[1];
  const given = words.filter((word, index) => !word.startsWith("-") && !optionOf(words[index - 1]));
  const option = optionOf(words.at(-1));
  if (words.includes("--")) return [];
  if (option?.type === "option")
    return option.helpValue === "NODE" ? names.nodes(given[0] ?? "") : (option.options ?? []);
  if (current.startsWith("-")) return [...flags.map(([name]) => `--${name}`), "--help"];
  const [name, argument] = Object.entries(command.args ?? {})[given.length] ?? [];
  if (name === "name" && !TAKES_NO_EXISTING_CLUSTER.test(id)) return names.clusters();
  return name === "node" ? names.nodes(given[0] ?? "") : (argument?.options ?? []);
}

/** The last word of `all` is the one being typed, and may be empty. */
export async function candidatesFor(
  all: readonly string[],
  commands: readonly Command.Loadable[],
  names: Names,
): Promise<string[]> {
  const [words, current = ""] = [all.slice(0, -1), all.at(-1)];
  const fitting = commands
    .map((command) => ({ id: command.id, command, parts: command.id.split(":") }))
    .filter(({ parts }) => parts.every((part, index) => part === (words[index] ?? part)));
  const whole = fitting.find(({ parts }) => parts.length <= words.length);
  const found = whole
    ? await afterCommand(whole.id, whole.command, words.slice(whole.parts.length), current, names)
    : fitting.flatMap(({ parts }) => parts[words.length] ?? []);
  return [...new Set(found)].filter((word) => word.startsWith(current));
}
