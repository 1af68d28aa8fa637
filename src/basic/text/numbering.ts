/** As zmakebas numbers a listing that has labels. */
export const FIRST_NUMBER = 10;
export const USUAL_STEP = 2;

/**
 * Numbers for `count` lines that have none, between the lines `after` and `before`. They go from `usual` by `step` if
 * there is room, and else as close together as they need to. Undefined if there are too few numbers between the two.
 */
export function numbersBetween(
  count: number,
  { after, before, usual, step }: { after: number | undefined; before: number; usual: number; step: number },
): number[] | undefined {
  const from = (first: number, by: number): number[] => Array.from({ length: count }, (_, i) => first + i * by);
  // Lines may be out of order, and then the next one written sets no limit.
  if (usual + (count - 1) * step < before || (after !== undefined && before <= after)) return from(usual, step);
  if (before - count <= (after ?? 0)) return undefined;
  return from(after === undefined ? before - count : after + 1, 1);
}
