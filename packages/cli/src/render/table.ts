import { packed, table, widest } from "./terminal.ts";

/** The first row is the heading. Columns that do not fit the terminal go below each row, as `name: value`. */
export function fittedTable(
  rows: readonly (readonly string[])[],
  columns = (process.stdout.isTTY && process.stdout.columns) || Number.POSITIVE_INFINITY,
): string {
  const [heading = []] = rows;
  const first = (count: number): string[] => table(rows.map((row) => row.slice(0, count))).split("\n");
  let count = heading.length;
  while (count > 1 && widest(first(count)) > columns) count--;
  const below = (row: readonly string[]): string[] =>
    row.flatMap((cell, column) =>
      column < count || cell === "-" || cell === "" ? [] : `${heading[column]?.toLowerCase()}: ${cell}`,
    );
  return first(count)
    .flatMap((line, index) => [line, ...(index > 0 ? packed(below(rows[index] ?? []), columns, "  ", "  ") : [])])
    .join("\n");
}
