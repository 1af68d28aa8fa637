import type { ModelId } from "../../ula/index.ts";
import type { Tally } from "../result.ts";

/** One machine that a test program supports. */
export interface Setup {
  model: ModelId;
  late?: true;
}

/** How to run one self-checking program, and how to read its screen. */
export interface TestProgram {
  name: string;
  /** Text in the program's own bytes, by which it is known whatever its file is called. */
  mark: RegExp;
  setups: readonly Setup[];
  /** It tests only the CPU, so it runs on the first of its setups unless another model is asked for. */
  isOneEnough?: true;
  /** Emulated seconds after which it is taken to have hung. */
  seconds: number;
  /** It needs a port that reads with bit 7 low, which a Kempston interface gives it. */
  kempston?: true;
  /** What to type, once the screen asks for it. */
  answer?: { prompt: RegExp; text: string };
  /** What the screen shows once it has finished. Default: BASIC gives a report. */
  end?: RegExp;
  /** `lines` is all that it printed, with each run of spaces made one. */
  tallyResults(lines: readonly string[], tally: Tally, setup: Setup): void;
}

/** Each line that has one of these verdicts is a case, named by what comes before the verdict. */
export function countVerdicts(lines: readonly string[], tally: Tally, good: RegExp, bad: RegExp): void {
  for (const [n, line] of lines.entries()) {
    const failure = bad.exec(line);
    if (failure) {
      // The line after a failure often has its figures.
      const next = lines[n + 1] ?? "";
      const actual = `${line.slice(failure.index)} ${/expect/i.test(next) ? next : ""}`.trim();
      const name = line.slice(0, failure.index).replace(/[ .:]+$/, "");
      tally.fail({ case: name, differences: [{ what: "verdict", expected: "a pass", actual }] });
    } else if (good.test(line)) {
      tally.pass();
    }
  }
}

/** One case: the line that begins with `label` goes on with `expected`. */
export function checkLine(lines: readonly string[], tally: Tally, label: string, expected: string): void {
  const line = lines.findLast((candidate) => candidate.startsWith(label));
  tally.check(label, "screen", expected, line?.slice(label.length).trim() ?? "no such line");
}
