import { BitWriter } from "../demodulate/bits.ts";
import { checkedBytes, type Reading } from "../demodulate/passage.ts";
import { align, BREAK, type Stretch } from "./align.ts";

/** Two readings that agree on less than this part of the shorter are not copies of one block. */
const LEAST_AGREEMENT = 0.6;
/** Most blocks begin alike, so a short stump must agree as far as a header's flag, type and name. */
const NAME_BITS = 96;
/** Each place where either copy may be right doubles the chance that some mixture has the right checksum by luck. */
const MOST_CHOICES = 6;

const isWhole = (version: Uint8Array): boolean => !version.includes(BREAK);

/** The block, if two copies that are damaged in different places give exactly one with the right checksum. */
export function repairFromCopy(damaged: Reading, other: Reading, announced?: number): Uint8Array | undefined {
  const stretches = align(damaged, other);
  const agreed = stretches.reduce((sum, stretch) => sum + stretch.agreed.length, 0);
  const lengths = [damaged, other].map(({ runs }) => runs.reduce((sum, run) => sum + run.count, 0));
  if (agreed < LEAST_AGREEMENT * Math.min(...lengths)) return undefined;
  if (agreed < Math.min(NAME_BITS, LEAST_AGREEMENT * Math.max(...lengths))) return undefined;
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
