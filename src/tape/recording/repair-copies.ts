import { xorOf } from "../rom-format.ts";
import { type Bits, BitWriter, bitAt } from "./bits.ts";
import { checkedBytes, type Reading } from "./passage.ts";

/** Bits of one copy that nothing casts doubt on. `tick` is when they begin, in lengths of a 0 since the sync. */
interface Piece {
  readonly bits: Bits;
  readonly tick: number;
}

/** How far through one copy the splicing has come. */
interface Copy {
  readonly pieces: readonly Piece[];
  next: number;
  /** How many ticks later things come in the whole than this copy's clock says. */
  lag: number;
  /** How many of its bits agree with the whole. */
  agreed: number;
}

/** The bits next to a break may have been harmed by it. */
const GUARD_BITS = 3;
const SHORTEST_OVERLAP = 12;
/** How far from where its time puts it a piece may belong: tape stretches, and splices lose some. */
const SEARCH_BITS = 1500;
/** Each place where two copies differ doubles the chance that some mixture has the right checksum by luck. */
const MOST_DIFFERENCES = 5;
/** Bounds the comparing, which long rows of equal bits could make endless. */
const MOST_COMPARISONS = 30_000_000;

/** The block, if two copies that are damaged in different places give exactly one with the right checksum. */
export function repairFromCopy(damaged: Reading, other: Reading, announced?: number): Uint8Array | undefined {
  const bytes = splice(damaged, other, announced) ?? mix(damaged, other, announced);
  return bytes?.length === (announced ?? bytes?.length) ? bytes : undefined;
}

function ticksIn(bits: Bits, to: number = bits.count): number {
  let ticks = to;
  for (let i = 0; i < to; i++) ticks += bitAt(bits, i);
  return ticks;
}

function piecesOf({ runs, doubts, timing, pilotEnd }: Reading): Piece[] {
  const dataStart = pilotEnd + timing.sync[0]! + timing.sync[1]!;
  const pieces: Piece[] = [];
  /** Time is only trusted across breaks. Where there are bits, they count the ticks exactly. */
  let clock = { time: dataStart, tick: 0 };
  runs.forEach((run, index) => {
    const tick = clock.tick + (run.count > 0 ? (run.start - clock.time) / (2 * timing.zero) : 0);
    if (run.count > 0) clock = { time: run.end, tick: tick + ticksIn(run) };
    const cuts = doubts.filter((doubt) => doubt.run === index).map((doubt) => doubt.bit);
    let from = index > 0 ? GUARD_BITS : 0;
    const last = index === runs.length - 1;
    for (const cut of [...cuts.sort((a, b) => a - b), last ? run.count + GUARD_BITS : run.count]) {
      const bits = new BitWriter();
      bits.append(run, from, cut - GUARD_BITS);
      if (bits.count > 0) pieces.push({ bits: bits.take(), tick: tick + ticksIn(run, from) });
      from = cut + 2 + GUARD_BITS;
    }
  });
  return pieces;
}

/** Lays the pieces of both copies end to end, each by its overlap with what is already laid. */
function splice(damaged: Reading, other: Reading, announced: number | undefined): Uint8Array | undefined {
  const copies = [damaged, other].map((reading): Copy => ({ pieces: piecesOf(reading), next: 0, lag: 0, agreed: 0 }));
  const whole = new Whole();
  // A piece that fits nowhere may be noise, so it is passed over, but only once neither copy can go on.
  while (copies.some((copy) => copy.next < copy.pieces.length)) {
    if (copies.filter((copy) => whole.lay(copy)).length > 0) continue;
    const dueAt = (copy: Copy): number => (copy.pieces[copy.next]?.tick ?? Infinity) + copy.lag;
    copies.reduce((a, b) => (dueAt(b) < dueAt(a) ? b : a)).next++;
  }
  const agrees = (copy: Copy): boolean =>
    copy.agreed > 0.8 * copy.pieces.reduce((sum, { bits }) => sum + bits.count, 0);
  return copies.every(agrees) ? checkedBytes(whole.bits(), announced) : undefined;
}

/** The block as far as it has been pieced together. */
class Whole {
  private readonly laid: number[] = [];
  /** The tick at which each bit begins, and at which the last ends. */
  private readonly ticks: number[] = [0];
  private comparisons: number = 0;

  bits(): Bits {
    const bits = new BitWriter();
    for (const bit of this.laid) bits.push(bit);
    return bits.take();
  }

  /** Lays a copy's next piece at the place that it fits nearest to its time, if there is one yet. */
  lay(copy: Copy): boolean {
    const { laid, ticks } = this;
    const piece = copy.pieces[copy.next];
    if (!piece) return false;
    const due = piece.tick + copy.lag;
    const place = due < 0.5 ? (this.fits(piece.bits, 0) ? 0 : undefined) : this.find(piece.bits, due);
    if (place === undefined) return false;
    for (let i = laid.length - place; i < piece.bits.count; i++) {
      laid.push(bitAt(piece.bits, i));
      ticks.push(ticks.at(-1)! + 1 + laid.at(-1)!);
    }
    copy.lag = ticks[place]! - piece.tick;
    copy.agreed += piece.bits.count;
    copy.next++;
    return true;
  }

  private find(bits: Bits, due: number): number | undefined {
    const nearest = this.ticks.findIndex((tick) => tick > due - 0.5);
    const last = this.laid.length - Math.min(bits.count, SHORTEST_OVERLAP);
    if (nearest < 0 || nearest > last) return undefined;
    for (let distance = 0; distance <= SEARCH_BITS; distance++) {
      for (const place of [nearest + distance, nearest - distance]) {
        // The further from its time, the more of it must agree.
        const overlap = Math.min(bits.count, this.laid.length - place);
        if (place >= 0 && place <= last && overlap >= Math.min(distance, 64) && this.fits(bits, place)) return place;
      }
    }
    return undefined;
  }

  private fits(bits: Bits, place: number): boolean {
    for (let i = 0; i < bits.count && place + i < this.laid.length; i++) {
      if (bitAt(bits, i) !== this.laid[place + i] || ++this.comparisons > MOST_COMPARISONS) return false;
    }
    return true;
  }
}

/** For copies that show no damage but differ: tries each copy's version of every place where they do. */
function mix(damaged: Reading, other: Reading, announced: number | undefined): Uint8Array | undefined {
  const length = announced ?? damaged.runs[0]!.count >> 3;
  if (![damaged, other].every(({ runs }) => runs.length === 1 && runs[0]!.count >> 3 === length)) return undefined;
  const [ours, theirs] = [damaged.runs[0]!.bytes.slice(0, length), other.runs[0]!.bytes];
  const places: { from: number; to: number; change: number }[] = [];
  ours.forEach((byte, i) => {
    if (byte === theirs[i]) return;
    if (places.at(-1)?.to !== i) places.push({ from: i, to: i, change: 0 });
    places.at(-1)!.to++;
    places.at(-1)!.change ^= byte ^ theirs[i]!;
  });
  const differing = places.reduce((sum, { from, to }) => sum + to - from, 0);
  if (places.length > MOST_DIFFERENCES || differing > length / 4) return undefined;
  const wanted = xorOf(ours);
  const mixtures = Array.from({ length: 1 << places.length }, (_, set) => places.filter((_, i) => (set >> i) & 1));
  const right = mixtures.filter((taken) => taken.reduce((xor, { change }) => xor ^ change, 0) === wanted);
  if (right.length !== 1) return undefined;
  for (const { from, to } of right[0]!) ours.set(theirs.subarray(from, to), from);
  return ours;
}
