import { safe } from "../terminal.ts";

/** Lines of cells in columns. A cell that is a number is set to the right. */
export function table(rows: readonly (readonly (string | number)[])[]): string {
  const text = (cell: string | number): string => safe(String(cell));
  const widths: number[] = [];
  for (const row of rows)
    for (const [i, cell] of row.entries()) widths[i] = Math.max(widths[i] ?? 0, text(cell).length);
  const isNumeric = (i: number): boolean => typeof rows.at(-1)![i] === "number";
  const line = (row: readonly (string | number)[]): string =>
    row
      .map((cell, i) =>
        isNumeric(i) ? text(cell).padStart(widths[i]!) : text(cell).padEnd(i + 1 < row.length ? widths[i]! : 0),
      )
      .join("  ");
  return rows.map((row) => line(row).trimEnd()).join("\n");
}
