import { findReport } from "../basic-rom/index.ts";
import { describeFile, type Finding, type Tape, type TapeFile } from "../tape/index.ts";
import { MODELS, type ModelId } from "../ula/index.ts";
import type { ModelChoice } from "./choice.ts";
import { betterModel, decide } from "./choose-model.ts";
import { diagnose } from "./diagnose.ts";
import { hasFailed, type Picture, runTrial, TAPE_ERROR, type Trial } from "./trial.ts";

/** "runs": loaded, then five seconds with no error report. "loads": nothing to start. "report": stopped with an error. */
export type Verdict = "runs" | "loads" | "report" | "damaged" | "unreadable";

export interface ProgramCheck {
  /** The file's name; null when the verdict is on the tape as a whole. */
  readonly program: string | null;
  /** Null if nothing was loaded. */
  readonly machine: ModelId | null;
  readonly verdict: Verdict;
  readonly reason: string;
  readonly machineReason?: string;
  /** What the deck did to help, and the repairs and warnings on the blocks that were played. */
  readonly notes: readonly string[];
  readonly picture?: Picture;
}

export interface CheckOptions {
  /** By default each program's model is chosen for it. */
  readonly machine?: ModelId;
  /** The name of the tape's own file. */
  readonly name?: string;
  /** Takes a screenshot of each program. */
  readonly picture?: boolean;
}

const OUTCOMES: Readonly<Record<Exclude<Trial["outcome"], "report">, [Verdict, string]>> = {
  running: ["runs", "Loaded, and ran for five seconds."],
  reset: ["runs", "Loaded, and then reset the machine: it may have crashed."],
  starved: ["runs", "Loaded, and waits for a file that is not on this tape."],
  asking: ["runs", "Loaded, and waits for a file by a name that none of those on the tape has."],
  unfinished: ["runs", "Loaded, and was still reading the tape when the check ended."],
  unloaded: ["damaged", "LOAD never finds this file, or never finishes it."],
};

function judge(file: TapeFile, { outcome, report }: Trial): [Verdict, string] {
  if (outcome !== "report") return OUTCOMES[outcome];
  if (report?.isError) return ["report", `${report.text}. ${findReport(report.text)?.explanation ?? ""}`.trim()];
  if (file.type !== "program") return ["loads", `${describeFile(file)}: it loaded, and there is nothing to start.`];
  return ["runs", `Loaded, and ran to its end: ${report?.text}.`];
}

async function tryOut(tape: Tape, index: number, options: CheckOptions): Promise<[ModelChoice, Trial, string]> {
  const { machine, picture } = options;
  const asked: ModelChoice | undefined = machine && { model: machine, reason: "it was asked for" };
  const [choice, done] = asked ? [asked] : await decide(tape, index, options);
  if (done) return [choice, done, ""];
  const trial: Trial = await runTrial(tape, index, choice.model, { picture });
  const better: ModelChoice | undefined = hasFailed(trial) ? await betterModel(tape, index, trial) : undefined;
  if (!better) return [choice, trial, ""];
  if (asked) return [choice, trial, ` It runs on the ${MODELS[better.model].name}.`];
  return [better, await runTrial(tape, index, better.model, { picture }), ""];
}

/** Of the findings on the blocks that a program played, the one that spoilt its load. */
function causeOfFailure(tape: Tape, index: number, trial: Trial, met: readonly Finding[]): Finding | undefined {
  const failed: boolean = hasFailed(trial) || trial.outcome === "starved";
  // A loader of the program's own gives no report: it may be happy with any checksum, and may hang on a cut-off block.
  const harms = ({ file = -1, code }: Finding): boolean =>
    failed || file === index || (code === "cut-off" && !tape.files[file]?.header);
  const error: Finding | undefined = met.find((finding) => finding.severity === "error" && harms(finding));
  return (
    error ?? (trial.report?.code === TAPE_ERROR ? met.findLast(({ severity }) => severity === "warning") : undefined)
  );
}

function unloaded(program: string | null, verdict: Verdict, reason: string): ProgramCheck {
  return { program, machine: null, verdict, reason, notes: [] };
}

/**
 * Loads each program on a tape and gives it a verdict. On a tape with no program, each other file is loaded.
 * Damage that no program runs into gets a verdict of its own, so none goes unmentioned.
 */
export async function* checkTape(tape: Tape, options: CheckOptions = {}): AsyncGenerator<ProgramCheck> {
  const findings: Finding[] = diagnose(tape);
  const hasProgram: boolean = tape.files.some(({ type }) => type === "program");
  const subjects: number[] = tape.files.flatMap((file, i) =>
    (hasProgram ? file.type === "program" : file.header) ? i : [],
  );
  // With no loader on the tape to vouch for a block, the ROM's checksum is all that there is to go by.
  const isDamage = ({ severity, code }: Finding): boolean =>
    severity === "error" || (subjects.length === 0 && severity === "warning" && code === "checksum");
  const unmentioned: Set<Finding> = new Set(findings.filter(isDamage));

  for (const index of subjects) {
    const file: TapeFile = tape.files[index]!;
    const [choice, trial, offer] = await tryOut(tape, index, options);
    const met: Finding[] = findings.filter(
      ({ file: other, block = -1 }) => other === index || (block >= file.block && block <= trial.reached),
    );
    const damage: Finding | undefined = causeOfFailure(tape, index, trial, met);
    if (damage) unmentioned.delete(damage);
    const [verdict, reason]: [Verdict, string] = damage ? ["damaged", damage.message] : judge(file, trial);
    const doubts: Finding[] = met.filter((each) => each !== damage && ["repair", "warning"].includes(each.severity));
    yield {
      program: file.name,
      machine: choice.model,
      verdict,
      reason: reason + offer,
      machineReason: choice.reason,
      notes: [...doubts.map(({ message }) => message), ...trial.notes],
      picture: trial.picture,
    };
  }
  for (const { file = -1, message } of unmentioned) yield unloaded(tape.files[file]?.name || null, "damaged", message);
  if (subjects.length > 0 || unmentioned.size > 0) return;
  yield tape.files.length > 0
    ? unloaded(null, "loads", "It holds only headerless data, which needs a program from another tape to load it.")
    : unloaded(null, "unreadable", "It holds no file that a Spectrum can load.");
}
