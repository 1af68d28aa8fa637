export function printRow(name: string, cells: readonly string[]): void {
  console.log(name.padEnd(20) + cells.map((cell) => cell.padStart(13)).join(""));
}

export function printHeading(title: string, columns: readonly string[]): void {
  console.log(`\n${title}`);
  printRow("", columns);
}

export function geometricMean(values: readonly number[]): number {
  return values.reduce((product, value) => product * value, 1) ** (1 / values.length);
}
