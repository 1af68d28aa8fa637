import {
  CODE,
  keywordAt,
  LINE_HEADER_SIZE,
  NUMBER_SIZE,
  type ProgramLine,
  printedLength,
  readLines,
  TOKEN,
} from "../../basic-rom/index.ts";

// Damage breaks the chain of lengths that leads from line to line. These find lines by what else is known of them:
// each ends at its first ENTER, begins with a command, and has a higher number than the one before.

const LINE_NUMBERS = 0x4000;

interface Candidate {
  readonly line: ProgramLine;
  /** The bytes that it accounts for, with those of the best lines that can come before it. */
  score: number;
  previous?: Candidate;
}

export function endOf({ offset, declaredLength }: ProgramLine): number {
  return offset + LINE_HEADER_SIZE + declaredLength;
}

/** For each offset, that of the next ENTER which is not part of a hidden number. */
function nextEnters(bytes: Uint8Array): Int32Array {
  const next = new Int32Array(bytes.length + 1 + NUMBER_SIZE).fill(-1);
  for (let at = bytes.length - 1; at >= 0; at--) {
    next[at] = bytes[at] === CODE.enter ? at : next[at + (bytes[at] === CODE.number ? 1 + NUMBER_SIZE : 1)]!;
  }
  return next;
}

/** The line at an offset, if its length leads to an ENTER. */
export function lineAt(bytes: Uint8Array, offset: number): ProgramLine | undefined {
  const length = bytes[offset + 2]! | (bytes[offset + 3]! << 8);
  const end = offset + LINE_HEADER_SIZE + length;
  if (length === 0 || bytes[end - 1] !== CODE.enter) return undefined;
  const [line] = readLines(bytes.subarray(offset, end)).lines;
  return line && { ...line, offset };
}

/** The first byte of a line that is not a space, a colon or a colour. */
function firstCode(body: Uint8Array): number | undefined {
  let at = 0;
  while (body[at] === CODE.space || body[at] === CODE.colon || (body[at]! >= CODE.ink && body[at]! <= CODE.over)) {
    at += printedLength(body[at]!);
  }
  return body[at];
}

export function isCommand(code: number | undefined): boolean {
  return code !== undefined && (keywordAt(code, "128") ?? keywordAt(code, "ts2068"))?.role === "command";
}

/** The lines with rising numbers that account for the most bytes, none overlapping another. */
function bestChain(candidates: readonly Candidate[]): ProgramLine[] {
  // A Fenwick tree, by line number, of the best chains that end before the offset that we have come to.
  const best: (Candidate | undefined)[] = new Array(LINE_NUMBERS + 1);
  const better = (a?: Candidate, b?: Candidate): Candidate | undefined => (a && (!b || a.score >= b.score) ? a : b);
  const byEnd = candidates.toSorted((a, b) => endOf(a.line) - endOf(b.line));
  let ended = 0;
  for (const candidate of candidates) {
    for (; byEnd[ended] && endOf(byEnd[ended]!.line) <= candidate.line.offset; ended++) {
      const earlier = byEnd[ended]!;
      for (let i = earlier.line.number + 1; i <= LINE_NUMBERS; i += i & -i) best[i] = better(best[i], earlier);
    }
    // Programs often have several lines 0, so that they cannot be edited.
    for (let i = Math.max(1, candidate.line.number); i > 0; i -= i & -i)
      candidate.previous = better(candidate.previous, best[i]);
    candidate.score += candidate.previous?.score ?? 0;
  }
  const chain: ProgramLine[] = [];
  for (let last = candidates.reduce(better, undefined); last; last = last.previous) chain.push(last.line);
  return chain.reverse();
}

/** The lines that begin with a command, wherever they are. */
export function findLikelyLines(bytes: Uint8Array): ProgramLine[] {
  const enters = nextEnters(bytes);
  const candidates: Candidate[] = [];
  for (let offset = 0; offset + LINE_HEADER_SIZE < bytes.length; offset++) {
    const line = lineAt(bytes, offset);
    const code = line && firstCode(line.body);
    if (!line || !isCommand(code)) continue;
    // Machine code in a REM may hold any byte. So may a wrong length that takes in the next lines, so it counts for little.
    if (enters[offset + LINE_HEADER_SIZE] === endOf(line) - 1) candidates.push({ line, score: endOf(line) - offset });
    else if (code === TOKEN.REM) candidates.push({ line, score: 1 });
  }
  return bestChain(candidates);
}

/** The likely lines, and the others that lead on from one of them and have the right length and a number in order. */
export function findLines(bytes: Uint8Array): ProgramLine[] {
  const enters = nextEnters(bytes);
  const lines: ProgramLine[] = [];
  for (const next of [...findLikelyLines(bytes), undefined]) {
    for (;;) {
      const last = lines.at(-1);
      const line = lineAt(bytes, last ? endOf(last) : 0);
      if (!line || enters[line.offset + LINE_HEADER_SIZE] !== endOf(line) - 1) break;
      if (line.number <= (last?.number ?? -1) || (next && (line.number >= next.number || endOf(line) > next.offset)))
        break;
      lines.push(line);
    }
    if (next) lines.push(next);
  }
  return lines;
}
