import { createInterface } from "node:readline/promises";
import { Writable } from "node:stream";
import { refusal } from "@quorate/sdk/internal";

/** Progress, advice and errors go to standard error, which leaves standard output to results. */
export const tell = (text: string): void => void process.stderr.write(`${printable(text)}\n`);

/** Replaces control characters, so that a quoted file or log cannot send escape sequences to the terminal. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");

export const canAsk = (): boolean => process.stdin.isTTY === true && process.stderr.isTTY === true;

export const canRedraw = (stream: NodeJS.WriteStream = process.stderr): boolean =>
  stream.isTTY === true && process.env.TERM !== "dumb";

/** The end of input, or Ctrl-C, is an empty answer. */
async function ask(question: string, output: Writable): Promise<string> {
  const prompt = createInterface({ input: process.stdin, output, terminal: true });
  const closed = new Promise<string>((resolve) => prompt.once("close", () => resolve("")));
  return Promise.race([prompt.question(printable(question)).catch(() => ""), closed]).finally(() => prompt.close());
}

export const confirm = async (question: string): Promise<boolean> =>
  /^y(es)?$/i.test((await ask(`${question} [y/N] `, process.stderr)).trim());

export async function agreeTo(loss: string): Promise<void> {
  if (!canAsk()) throw refusal("needs-confirmation", loss, "To go ahead, add --yes.");
  if (!(await confirm(`${loss}. Go ahead?`))) throw refusal("needs-confirmation", "That was not confirmed");
}

export function askSecret(question: string): Promise<string> {
  const answer = ask("", new Writable({ write: (_chunk, _encoding, done) => done() }));
  // Print the question only after `ask` has turned off the terminal's echo.
  process.stderr.write(`${printable(question)} `);
  return answer.finally(() => tell(""));
}

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Joins the parts that are there, and leaves out those that are empty, false or missing. */
export const joined = (gap: string, ...parts: unknown[]): string => parts.filter(Boolean).join(gap);

export const paragraphs = (...parts: (string | undefined)[]): string => printable(joined("\n\n", ...parts));

const UNITS = Object.entries({ d: 86_400_000, h: 3_600_000, min: 60_000 });

/** A duration in its largest whole unit, rounded down. */
export function inLargestUnit(ms: number): [count: number, unit: string] {
  const [unit, size] = UNITS.find(([, each]) => ms >= each) ?? ["s", 1000];
  return [Math.floor(ms / size), unit];
}

export const toTheSecond = (time: string): string => time.replace(/\.\d+/, "");

export const oneLine = (text: string): string => text.replace(/\s*\n\s*/g, " ");

/** Joins the text into one line, and cuts it to `most` characters with `…`. */
export function shortened(text: string, most: number): string {
  const line = oneLine(text);
  return line.length > most ? `${line.slice(0, Math.max(1, most - 1))}…` : line;
}

/** Wraps the parts into lines, with as many on each as fit. */
export function packed(parts: readonly string[], columns: number, indent: string, gap: string): string[] {
  const lines: string[] = [];
  for (const part of parts) {
    const longer = `${lines.at(-1)}${gap}${part}`;
    if (lines.length > 0 && longer.length <= columns) lines[lines.length - 1] = longer;
    else lines.push(indent + part);
  }
  return lines;
}

export const widest = (texts: readonly string[]): number =>
  texts.reduce((most, { length }) => Math.max(most, length), 0);

/** Aligned columns, with no padding after the last. */
export function table(rows: readonly (readonly string[])[]): string {
  const widths = (rows[0] ?? []).map((_, column) => widest(rows.map((row) => row[column] ?? "")));
  const padded = rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)));
  return padded.map((row) => row.join("   ").trimEnd()).join("\n");
}

export const shellWord = (text: string): string =>
  /^[\w:/.,@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

export const shellExports = (variables: Readonly<Record<string, string>>): string =>
  Object.entries(variables)
    .map(([name, value]) => `export ${name}=${shellWord(value)}`)
    .join("\n");
