import { packed, table } from "./terminal.ts";

const widthOf = (text: string): number => text.split("\n").reduce((widest, line) => Math.max(widest, line.length), 0);

/** The first row is the heading. Columns that do not fit the terminal go below each row, as `name: value`. */
export function fittedTable(
  rows: readonly (readonly string[])[],
  columns = (process.stdout.isTTY && process.stdout.columns) || Number.POSITIVE_INFINITY,
): string {
  const [heading = []] = rows;
  const first = (count: number): string => table(rows.map((row) => row.slice(0, count)));
  let count = heading.length;
  while (count > 1 && widthOf(first(count)) > columns) count--;
  const below = (row: readonly string[]): string[] =>
    row.flatMap((cell, column) =>
      column < count || cell === "-" || cell === "" ? [] : `${heading[column]?.toLowerCase()}: ${cell}`,
    );
  const lines = first(count).split("\n");
  return count === heading.length
    ? lines.join("\n")
    : lines
        .flatMap((line, index) => [line, ...(index > 0 ? packed(below(rows[index] ?? []), columns, "  ", "  ") : [])])
        .join("\n");
}
