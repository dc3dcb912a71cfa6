// Errors and suggestions for an unknown command or flag.
import { nearest, type Problem, problem } from "@quorate/sdk/internal";
import { EQUIVALENT_COMMANDS, EQUIVALENT_FLAGS } from "./compat/aliases.ts";

/** `ids` are the commands, with colons between their words. */
export function unknownCommand(words: readonly string[], ids: readonly string[]): Problem {
  const commands = ids.map((id) => id.replaceAll(":", " "));
  const beginnings = [3, 2, 1].map((count) => words.slice(0, count).join(" "));
  const ofSameLength = (typed: string) => commands.filter((each) => each.split(" ").length === typed.split(" ").length);
  const meant =
    EQUIVALENT_COMMANDS.find(([theirs]) => theirs.test(words.join(" ")))?.[1] ??
    beginnings.map((typed) => nearest(typed, ofSameLength(typed))).find(Boolean) ??
    commands.find((command) => command.split(" ").at(-1) === words[0]);
  const hint = meant ? `Did you mean \`quorate ${meant}\`?` : "`quorate --help` lists the commands.";
  return { ...problem("usage", `There is no command \`quorate ${beginnings[0]}\``, hint), refused: true };
}

export function adviceOnFlag(given: string, known: readonly string[]): string | undefined {
  const [flag = ""] = given.split("=");
  const near = flag.startsWith("--") && nearest(flag, known);
  return EQUIVALENT_FLAGS.get(flag) ?? (near ? `Did you mean --${near}?` : undefined);
}
