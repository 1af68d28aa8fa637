/**
 * The path of the first field that the sample has and the value lacks, or has as another type.
 * A byte array must be as long as the sample's, unless that is empty.
 */
export function firstMismatch(sample: unknown, value: unknown, path: string): string | undefined {
  if (sample === undefined || sample === null) return undefined;
  if (typeof sample === "number") return Number.isFinite(value) ? undefined : path;
  if (sample instanceof Uint8Array)
    return value instanceof Uint8Array && (sample.length === 0 || value.length === sample.length) ? undefined : path;
  if (typeof value !== typeof sample || value === null || Array.isArray(sample) !== Array.isArray(value)) return path;
  if (typeof sample !== "object") return undefined;
  for (const [key, field] of Object.entries(sample)) {
    const found = firstMismatch(field, (value as Record<string, unknown>)[key], path ? `${path}.${key}` : key);
    if (found) return found;
  }
  return undefined;
}
