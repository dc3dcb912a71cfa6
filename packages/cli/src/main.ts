import { type Command, execute, settings } from "@oclif/core";
import { reportFailure } from "./command.ts";
import { COMMAND_IDS, commandsFor, isKnown } from "./commands.ts";
import { expandAliases } from "./compat/aliases.ts";
import { unknownCommand } from "./unknown.ts";

/** oclif reads this export, as `oclif.commands` in package.json tells it to. */
export let commands: Record<string, Command.Class> = {};

export async function main(): Promise<void> {
  const args = expandAliases(process.argv.slice(2));
  const flag = args.findIndex((word) => word.startsWith("-"));
  const words = flag === -1 ? args : args.slice(0, flag);
  if (!isKnown(words)) return reportFailure(unknownCommand(words, COMMAND_IDS), args.includes("--json"));
  // In a checkout, oclif would look for the TypeScript sources.
  settings.enableAutoTranspile = false;
  commands = await commandsFor(args);
  await execute({ dir: import.meta.url, args });
}
