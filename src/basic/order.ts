import type { BuiltLine } from "./build-line.ts";
import type { Place, Problems } from "./problems.ts";
import { LAST_LINE } from "./text/directives.ts";
import type { ListedLine } from "./text/outline.ts";

/** From here up, a line's first byte would mark the end of the program. */
const FIRST_IMPOSSIBLE_LINE = 0x4000;

function checkNumber(line: ListedLine, earlier: ListedLine | undefined, problems: Problems): void {
  const { number, raw } = line;
  if (number > LAST_LINE) {
    const severity = raw && number < FIRST_IMPOSSIBLE_LINE ? "warning" : "error";
    problems.add(severity, line.place(), `Line number ${number} is past the last, which is ${LAST_LINE}.`);
  } else if (earlier) {
    const { file, line: row } = earlier.place();
    const message = `Line ${number} is repeated: it is also at ${file}:${row}.`;
    problems.add(raw || earlier.raw ? "warning" : "error", line.place(), message);
  }
}

/** Sorts lines by number, as typing them would. A raw line stays after the line that it was written after. */
export function orderLines(built: readonly BuiltLine[], problems: Problems): BuiltLine[] {
  const seen = new Map<number, ListedLine>();
  let key = -1;
  const keyed = built.map((each, index) => {
    const { line } = each;
    const earlier = seen.get(line.number);
    const previous = built[index - 1]?.line.number ?? -1;
    checkNumber(line, earlier, problems);
    if (!earlier || earlier.raw) seen.set(line.number, line);
    if (!line.raw) key = line.number;
    else if (!earlier && line.number < previous) {
      problems.warn(line.place(), `Line ${line.number} is out of order, and stays after line ${previous}.`);
    }
    return { each, key };
  });
  return keyed.sort((a, b) => a.key - b.key).map(({ each }) => each);
}

interface Part {
  readonly place: Place;
  readonly bytes: Uint8Array;
}

/** The bytes of lines that are in order, with those of each `#gap` before the first line that was written below it. */
export function withGaps(lines: readonly BuiltLine[], gaps: readonly Part[]): Part[] {
  const parts: Part[] = [];
  let next = 0;
  for (const { line, bytes } of lines) {
    const place = line.place();
    while (gaps[next]?.place.file === place.file && gaps[next]!.place.line < place.line) parts.push(gaps[next++]!);
    parts.push({ place, bytes });
  }
  return [...parts, ...gaps.slice(next)];
}
