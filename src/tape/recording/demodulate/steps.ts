/** A window's running sum, between samples too. */
function sumAt(sums: Float64Array, at: number): number {
  const index = at | 0;
  return sums[index]! + (at - index) * (sums[index + 1]! - sums[index]!);
}

/**
 * How far the signal steps up at a point: its average over the next `width` samples, less that over the last.
 * For an edge in white noise no filter does better, and it is blind to DC and nearly so to hum.
 */
export function stepAt(sums: Float64Array, at: number, width: number): number {
  return (sumAt(sums, at + width) - 2 * sumAt(sums, at) + sumAt(sums, at - width)) / width;
}

/** By how many samples an edge of this height, negative if it falls, lies after the point where it was expected. */
export function timingError(sums: Float64Array, at: number, width: number, height: number): number {
  if (height === 0) return 0;
  const slope = (stepAt(sums, at + width / 3, width) - stepAt(sums, at - width / 3, width)) / height;
  return (Math.max(-1, Math.min(1, slope)) * width) / 2;
}
