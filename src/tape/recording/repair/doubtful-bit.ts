import { BitWriter } from "../demodulate/bits.ts";
import { checkedBytes, type Doubt, isRomBlock, type Reading } from "../demodulate/passage.ts";

/** With more wrong bits to be expected than this, a checksum that comes right is likely to be luck. */
const MOST_RISK = 1.5;
/** A doubt this many times greater than any other that fits the checksum is the one. */
const CLEAR_LEAD = 10;

/** The one doubt whose other reading puts the checksum right, and the block that results. */
export function repairDoubtfulBit(
  reading: Reading,
  announced?: number,
): { doubt: Doubt; bytes: Uint8Array } | undefined {
  const [run, ...others] = reading.runs;
  if (!run || others.length > 0 || reading.risk > MOST_RISK || !isRomBlock(reading)) return undefined;
  const fits = reading.doubts.flatMap((doubt) => {
    const bits = new BitWriter();
    bits.append(run, 0, doubt.bit);
    for (const bit of doubt.insert) bits.push(bit);
    bits.append(run, doubt.bit + doubt.remove);
    const bytes = checkedBytes(bits.take(), announced);
    return bytes && bytes.length === (announced ?? bytes.length) ? [{ doubt, bytes }] : [];
  });
  const [best, second] = fits;
  return best && (!second || best.doubt.risk > CLEAR_LEAD * second.doubt.risk) ? best : undefined;
}
