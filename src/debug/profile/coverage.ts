import { flowOf, type Names, type Segment } from "../../code/index.ts";
import { disassemble, hex } from "../../z80/index.ts";

export interface CoveredInstruction {
  readonly address: number;
  readonly label: string | undefined;
  readonly text: string;
  /** How many times it ran. */
  readonly count: number;
  /** It ran, or a jump or a call leads to it from one that did. Anything else is a routine that is not used, or data. */
  readonly isReachable: boolean;
}

/** The code as it was loaded, and not as it may have changed itself since. Later segments cover earlier ones. */
function imageOf(code: readonly Segment[]): Int16Array {
  const image = new Int16Array(0x10000).fill(-1);
  for (const { address, bytes } of code) image.set(bytes.subarray(0, image.length - address), address);
  return image;
}

export function coverageOf(code: readonly Segment[], counts: Uint32Array, names: Names): CoveredInstruction[] {
  const image = imageOf(code);
  const peek = (address: number): number => Math.max(image[address]!, 0);
  const reachable = new Set([...counts.keys()].filter((address) => counts[address]! > 0 && image[address]! >= 0));
  for (const address of reachable) {
    const { next, target } = flowOf(disassemble(peek, address));
    for (const onward of [next, target]) if (onward !== undefined && image[onward]! >= 0) reachable.add(onward);
  }

  const lines: CoveredInstruction[] = [];
  for (let address = 0; address < image.length; ) {
    if (image[address]! < 0) {
      address++;
      continue;
    }
    const instruction = disassemble(peek, address);
    const isReachable = reachable.has(address);
    // Data can look like the start of an instruction that takes in the next real one.
    const begins = (at: number): boolean =>
      counts[at]! > 0 ||
      (!isReachable && (reachable.has(at) || names.symbolAt(at) !== undefined || !(image[at]! >= 0)));
    const cut = instruction.bytes.findIndex((_, offset) => offset > 0 && begins(address + offset));
    const bytes = cut < 0 ? instruction.bytes : instruction.bytes.slice(0, cut);
    const count = counts[address]!;
    const text = cut < 0 || count > 0 ? names.inText(instruction) : `defb ${bytes.map((byte) => `$${hex(byte, 2)}`)}`;
    lines.push({ address, label: names.symbolAt(address), text, count, isReachable });
    address += bytes.length;
  }
  return lines;
}

export function describeCoverage(lines: readonly CoveredInstruction[]): string {
  const listing = lines.map(({ address, label, text, count, isReachable }) => {
    const mark = count > 0 ? String(count) : isReachable ? "never" : "unused";
    return `${label ? `${" ".repeat(12)}${label}:\n` : ""}${mark.padStart(10)}  ${hex(address)}  ${text}\n`;
  });
  const ran = lines.filter(({ count }) => count > 0).length;
  const reachable = lines.filter(({ isReachable }) => isReachable).length;
  const unused = lines.length - reachable;
  const rest = unused > 0 ? ` Nothing leads to the ${unused} marked "unused": they are data, or were not called.` : "";
  return `${listing.join("")}\n${ran} of ${reachable} reachable instructions ran, and ${reachable - ran} never ran.${rest}\n`;
}
