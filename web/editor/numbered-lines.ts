/** A line of BASIC in a text, with any lines that it runs on to. */
export interface NumberedLine {
  readonly number: number;
  readonly from: number;
  /** Before its last line break. */
  readonly to: number;
  readonly text: string;
}

export interface Change {
  readonly from: number;
  readonly to?: number;
  readonly insert?: string;
}

/** A backslash at the end joins the next line on, unless it is itself escaped. */
const LINE = /^(?:[^\n\\]|\\[^\n]|\\\n?)*/gm;
/** More lines than this, all new at once, were loaded and not typed. */
const MOST_TYPED_AT_ONCE = 3;

export function numberedLines(text: string): NumberedLine[] {
  return [...text.matchAll(LINE)].flatMap(({ 0: line, index: from }) => {
    const digits = /^[ \t]*(\d+)/.exec(line)?.[1];
    return digits ? [{ number: Number(digits), from, to: from + line.length, text: line }] : [];
  });
}

function byNumber(text: string): Map<number, string> {
  return new Map(numberedLines(text).map((line) => [line.number, line.text]));
}

/** The numbers of the lines that two texts do not have alike. */
export function differingLines(a: string, b: string): number[] {
  const [first, second] = [byNumber(a), byNumber(b)];
  return [...new Set([...first.keys(), ...second.keys()])].filter((number) => first.get(number) !== second.get(number));
}

/**
 * The changes that do to a draft what was done at the machine's prompt, going by the listings from before and after.
 * Undefined if the new listing is another program altogether.
 */
export function promptEdits(draft: string, before: string, after: string): Change[] | undefined {
  const [old, now] = [byNumber(before), byNumber(after)];
  const touched = differingLines(before, after);
  const kept = [...old].filter(([number, text]) => now.get(number) === text).length;
  const isNew = old.size > 1 && kept === 0;
  if (isNew || touched.length > Math.max(MOST_TYPED_AT_ONCE, kept)) return undefined;
  const lines = numberedLines(draft);
  // A draft that is numbered by the builder has no numbers to go by.
  if (lines.length === 0 && old.size > 0 && touched.length > 0) return undefined;

  let lineBreak = draft === "" || draft.endsWith("\n") ? "" : "\n";
  return touched
    .sort((a, b) => a - b)
    .flatMap((number): Change[] => {
      const insert = now.get(number);
      const line = lines.find((each) => each.number === number);
      if (line) return [{ from: line.from, to: insert ? line.to : Math.min(line.to + 1, draft.length), insert }];
      if (!insert) return [];
      const next = lines.find((each) => each.number > number);
      if (next) return [{ from: next.from, insert: `${insert}\n` }];
      const change = { from: draft.length, insert: `${lineBreak}${insert}\n` };
      lineBreak = "";
      return [change];
    });
}

/** One change that turns a text into another, and leaves alone what they share at each end. */
export function smallestChange(before: string, after: string): Change {
  const most = Math.min(before.length, after.length);
  let start = 0;
  while (start < most && before[start] === after[start]) start++;
  let end = 0;
  while (end < most - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  return { from: start, to: before.length - end, insert: after.slice(start, after.length - end) };
}
