const ESCAPE: number = 0xed;
const SHORTEST_RUN: number = 5;
const LONGEST_RUN: number = 255;

/** `ED ED n b` stands for n times b. */
export function pack(bytes: Uint8Array): Uint8Array {
  const packed: number[] = [];
  for (let at = 0; at < bytes.length; ) {
    const byte = bytes[at]!;
    let run = 1;
    while (run < LONGEST_RUN && bytes[at + run] === byte) run++;
    if (run >= (byte === ESCAPE ? 2 : SHORTEST_RUN)) {
      packed.push(ESCAPE, ESCAPE, run, byte);
      at += run;
    } else {
      // The byte after a lone ED goes with it: a run there would make three EDs in a row.
      const literals = bytes.subarray(at, at + (byte === ESCAPE ? 2 : 1));
      packed.push(...literals);
      at += literals.length;
    }
  }
  return Uint8Array.from(packed);
}

/** Unpacks exactly `size` bytes, and says what is left over. Undefined if the data ends first or a run overshoots. */
export function unpack(packed: Uint8Array, size: number): { bytes: Uint8Array; rest: Uint8Array } | undefined {
  const bytes = new Uint8Array(size);
  let from = 0;
  let to = 0;
  while (to < size && from < packed.length) {
    if (packed[from] === ESCAPE && packed[from + 1] === ESCAPE) {
      if (from + 4 > packed.length) return undefined;
      const run = packed[from + 2]!;
      bytes.fill(packed[from + 3]!, to, to + run);
      to += run;
      from += 4;
    } else {
      bytes[to++] = packed[from++]!;
    }
  }
  return to === size ? { bytes, rest: packed.subarray(from) } : undefined;
}
