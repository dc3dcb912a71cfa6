import { stripVTControlCharacters } from "node:util";

const LINES = 20;
const LONGEST_LINE = 200;

/** What a guest prints when it will get no further by itself. */
const DEAD_ENDS: readonly (readonly [RegExp, string])[] = [
  [/^No bootable device|UEFI Interactive Shell/m, "its firmware found nothing to boot"],
  [/^grub( rescue)?>/m, "its bootloader stopped at a prompt"],
  [/Kernel panic - not syncing/, "its kernel panicked"],
  [/^\(initramfs\)|You are in emergency mode/m, "it stopped in an emergency shell"],
];

/** Splits a console log into lines, without escape sequences and control characters. */
export const linesOf = (log: string): string[] =>
  stripVTControlCharacters(log)
    .split(/[\r\n]+/)
    .map((line) =>
      line
        .replace(/\p{Cc}/gu, "")
        .trimEnd()
        .slice(0, LONGEST_LINE),
    )
    .filter((line) => line !== "");

export const deadEndIn = (lines: readonly string[]): string | undefined =>
  DEAD_ENDS.find(([sign]) => sign.test(lines.join("\n")))?.[1];

export const endOf = (lines: readonly string[]): string =>
  lines.length === 0 ? "Its console is empty." : ["The end of its console:", ...lines.slice(-LINES)].join("\n  | ");
