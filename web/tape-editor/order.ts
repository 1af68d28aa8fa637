/**
 * The order of a tape's files after the selected ones have moved a step. Whole titles move past whole titles, and
 * anything else moves past single files.
 */
export function movedOrder(
  titles: readonly (readonly number[])[],
  selected: ReadonlySet<number>,
  step: -1 | 1,
): number[] {
  const isSelected = (files: readonly number[] | undefined): boolean =>
    files?.some((file) => selected.has(file)) ?? false;
  const isWhole = titles.every((files) => !isSelected(files) || files.every((file) => selected.has(file)));
  const units = isWhole ? [...titles] : titles.flat().map((file) => [file]);
  if (step > 0) units.reverse();
  for (let i = 1; i < units.length; i++) {
    if (isSelected(units[i]) && !isSelected(units[i - 1])) [units[i - 1], units[i]] = [units[i]!, units[i - 1]!];
  }
  return (step > 0 ? units.reverse() : units).flat();
}
