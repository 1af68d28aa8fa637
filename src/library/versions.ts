/** Two programs are versions of each other when they share this part of all their different lines. */
const LEAST_SHARED = 0.5;
/** Shorter programs, such as loaders, are alike without being related. */
const FEWEST_LINES = 5;
/**
 * Programs are compared only when they have one of their lowest few hashes in common, and then only with so many
 * others. That keeps the work in proportion to the size of the library.
 */
const LOWEST_HASHES = 8;
const MOST_COMPARED = 12;
const MOST_CHOSEN = 4;

export interface Version {
  /** An index into the programs that were given. */
  readonly index: number;
  /** From 0 to 1. */
  readonly shared: number;
}

/** A sorted hash of each different line. The lines come without their numbers, so renumbering changes few. */
export function hashLines(lines: readonly string[]): Uint32Array {
  const hashOf = (line: string): number => {
    let hash = 0x811c9dc5;
    for (let at = 0; at < line.length; at++) hash = Math.imul(hash ^ line.charCodeAt(at), 0x01000193);
    return hash;
  };
  return Uint32Array.from(new Set(lines.map(hashOf))).sort();
}

function sharedPart(a: Uint32Array, b: Uint32Array): number {
  let both = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    const difference = a[i]! - b[j]!;
    if (difference === 0) both++;
    if (difference <= 0) i++;
    if (difference >= 0) j++;
  }
  return both / (a.length + b.length - both);
}

/** For each program its near copies, closest first. If one lists another, that one lists it too. */
export function findVersions(programs: readonly Uint32Array[]): Version[][] {
  const holders = new Map<number, number[]>();
  const found = programs.map(() => new Map<number, number>());
  for (const [index, hashes] of programs.entries()) {
    if (hashes.length < FEWEST_LINES) continue;
    const candidates = new Set<number>();
    for (const hash of hashes.subarray(0, LOWEST_HASHES)) {
      const earlier = holders.get(hash) ?? [];
      for (const other of earlier) candidates.add(other);
      holders.set(hash, [...earlier.slice(1 - MOST_COMPARED), index]);
    }
    const closest = [...candidates]
      .map((other): Version => ({ index: other, shared: sharedPart(hashes, programs[other]!) }))
      .filter(({ shared }) => shared >= LEAST_SHARED)
      .sort((a, b) => b.shared - a.shared || b.index - a.index);
    for (const { index: other, shared } of closest.slice(0, MOST_CHOSEN)) {
      found[index]!.set(other, shared);
      found[other]!.set(index, shared);
    }
  }
  return found.map((each) =>
    [...each].map(([index, shared]) => ({ index, shared })).sort((a, b) => b.shared - a.shared),
  );
}
