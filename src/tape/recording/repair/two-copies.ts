import { BitWriter } from "../demodulate/bits.ts";
import { bitsRead, checkedBytes, type Reading, type Run } from "../demodulate/passage.ts";
import { align, BREAK, type Stretch } from "./align.ts";

/** Two readings that agree on less than this part of the shorter are not copies of one block. */
const LEAST_AGREEMENT = 0.6;
/** Most blocks begin alike, so a short stump must agree as far as a header's flag, type and name. */
const NAME_BITS = 96;
/** Each place where either copy may be right doubles the chance that some mixture has the right checksum by luck. */
const MOST_CHOICES = 6;

const isWhole = (version: Uint8Array): boolean => !version.includes(BREAK);

/** Two readings lined up, if they are copies of one block. */
function asCopies(damaged: Reading, other: Reading): Stretch[] | undefined {
  const stretches = align(damaged, other);
  const agreed = stretches.reduce((sum, stretch) => sum + stretch.agreed.length, 0);
  const lengths = [damaged, other].map(bitsRead);
  if (agreed < LEAST_AGREEMENT * Math.min(...lengths)) return undefined;
  return agreed < Math.min(NAME_BITS, LEAST_AGREEMENT * Math.max(...lengths)) ? undefined : stretches;
}

/** A damaged reading with those of its breaks filled that another copy has whole. A third copy may fill the rest. */
export function fillBreaks(damaged: Reading, other: Reading): Reading {
  const stretches = asCopies(damaged, other);
  if (!stretches) return damaged;
  const tick = 2 * damaged.timing.zero;
  const runs: Run[] = [];
  let bits = new BitWriter();
  let start = damaged.runs[0]!.start;
  let end = start;
  const push = (bit: number): void => {
    bits.push(bit);
    end += (1 + bit) * tick;
  };
  for (const { agreed, ours, theirs, ourTicks } of stretches) {
    agreed.forEach(push);
    const version = !isWhole(ours) && isWhole(theirs) && theirs.length > 0 ? theirs : ours;
    for (const [i, bit] of version.entries()) {
      if (bit === BREAK) {
        runs.push({ start, end, ...bits.take() });
        bits = new BitWriter();
        start = end += (ourTicks[i + 1]! - ourTicks[i]!) * tick;
      } else push(bit);
    }
  }
  return { ...damaged, runs: [...runs, { start, end, ...bits.take() }], doubts: [] };
}

/** The block, if two copies that are damaged in different places give exactly one with the right checksum. */
export function repairFromCopy(damaged: Reading, other: Reading, announced?: number): Uint8Array | undefined {
  const stretches = asCopies(damaged, other);
  if (!stretches) return undefined;
  if (stretches.some(({ ours, theirs }) => !isWhole(ours) && !isWhole(theirs))) return undefined;

  const choices = stretches.filter(
    ({ ours, theirs }) => isWhole(ours) && isWhole(theirs) && ours.length + theirs.length > 0,
  );
  // If filling this copy's breaks is enough, the other may differ elsewhere as it likes: it may be a later version.
  const filled = mixture(stretches, [], announced);
  if (filled || choices.length > MOST_CHOICES) return filled;
  const found: Uint8Array[] = [];
  for (let set = 1; set < 1 << choices.length; set++) {
    const taken = choices.filter((_, i) => (set >> i) & 1);
    const bytes = mixture(stretches, taken, announced);
    // Mixtures that differ only in stray bits after the end are the same block.
    if (bytes && !found.some((known) => known.length === bytes.length && known.every((byte, i) => byte === bytes[i])))
      found.push(bytes);
  }
  return found.length === 1 ? found[0] : undefined;
}

/** The damaged copy with the other's version of its breaks and of the stretches taken, if that is a sound block. */
function mixture(
  stretches: readonly Stretch[],
  taken: readonly Stretch[],
  announced: number | undefined,
): Uint8Array | undefined {
  const bits = new BitWriter();
  for (const stretch of stretches) {
    const version = taken.includes(stretch) || !isWhole(stretch.ours) ? stretch.theirs : stretch.ours;
    for (const bit of stretch.agreed) bits.push(bit);
    for (const bit of version) bits.push(bit);
  }
  const bytes = checkedBytes(bits.take(), announced);
  return bytes?.length === (announced ?? bytes?.length) ? bytes : undefined;
}
