import { checkTapeArgument } from "../arguments.ts";
import { TOKEN } from "../basic-rom/index.ts";
import { chooseFile, hasUsr0Mode, type Machine, type Side, usr0Model } from "../machine/index.ts";
import type { Finding, Tape, TapeFile } from "../tape/index.ts";
import { MODELS, type ModelId } from "../ula/index.ts";
import { type BasicClues, basicClues } from "./basic-clues.ts";
import type { Picture } from "./best-picture.ts";
import type { ModelChoice } from "./choice.ts";
import { chooseAndTry } from "./choose-model.ts";
import { diagnose } from "./diagnose.ts";
import { canStandIn, type Use } from "./ports.ts";
import { runTrial } from "./run-trial.ts";
import { findTitles } from "./titles.ts";
import { hasFailed, type Subject, TAPE_ERROR, type Trial } from "./trial.ts";
import { type Judgement, judge, type Verdict } from "./verdicts.ts";
import { watchMachine } from "./watch.ts";

export interface ProgramCheck {
  /** The file's name; null when the verdict is on the tape as a whole. */
  readonly program: string | null;
  /** Its index in the tape's files. */
  readonly file: number | null;
  /** Null if nothing was loaded. */
  readonly machine: ModelId | null;
  /** The machine was started in 48 BASIC with paging left open. */
  readonly usr0?: boolean;
  readonly verdict: Verdict;
  readonly reason: string;
  readonly machineReason?: string;
  /** The indexes of the other files of this tape that it was seen to load. A program among them has no verdict of its own. */
  readonly loaded: readonly number[];
  /** For a later part that does not run by itself: the index of the program that loads it. */
  readonly partOf?: number;
  /** What it was seen to use, or its BASIC has commands for. */
  readonly uses: readonly Use[];
  /** What the deck did to help, and the repairs and warnings on the blocks that were played. */
  readonly notes: readonly string[];
  readonly picture?: Picture;
  /** With a picture: the 168 bytes of the user-defined graphics, as the run left them. */
  readonly udgs?: Uint8Array;
}

export interface ProgramOptions {
  /** By default each program's model is chosen for it. */
  readonly machine?: ModelId;
  /** Starts a 128K in 48 BASIC with paging left open. By default that is chosen where a loader needs it. */
  readonly usr0?: boolean;
  /** Text to type before the screenshot is taken. It has no effect on the verdict. */
  readonly keys?: string;
}

export interface CheckOptions extends ProgramOptions {
  /** The model for programs that give no reason for another. */
  readonly prefer?: ModelId;
  /** The name of the tape's own file. */
  readonly name?: string;
  /** Takes a screenshot of each program. */
  readonly picture?: boolean;
  /** Checks only the file with this index. */
  readonly file?: number;
  /** Options for one file, by its index, which override those for all. */
  forFile?(file: number): (ProgramOptions & { skip?: boolean }) | undefined;
}

type Result = [choice: ModelChoice, trial: Trial, judgement: Judgement];

/** After one of these, what a loader loads may not work without it. */
const PREPARATIONS: readonly number[] = [TOKEN.CLEAR, TOKEN.POKE, TOKEN.MERGE, TOKEN.OUT];

function askedChoice({ machine, usr0, prefer }: CheckOptions): ModelChoice | undefined {
  const model: ModelId | undefined = machine ?? (usr0 ? usr0Model(prefer) : undefined);
  return model && { model, usr0: usr0 && hasUsr0Mode(model), reason: "it was asked for" };
}

async function tryOut(subject: Subject, options: CheckOptions): Promise<Result> {
  const [choice, trial, better] = await chooseAndTry(subject, askedChoice(options), options);
  const [verdict, reason] = judge(subject.tape.files[subject.file]!, trial);
  return [choice, trial, [verdict, better ? `${reason} It runs on the ${MODELS[better.model].name}.` : reason]];
}

/** A part that its title loads only after a key may depend on what came before it, so it is reached that way. */
async function tryThroughLoader(
  subject: Subject,
  loader: number,
  alone: Result,
  options: CheckOptions,
): Promise<Result> {
  const { files } = subject.tape;
  const [file, before] = [files[subject.file]!, files.slice(loader, subject.file)];
  const prepares = ({ opaque, commands }: BasicClues): boolean =>
    opaque || PREPARATIONS.some((each) => commands.has(each));
  if (before.every((each) => each.type === "program" && !prepares(basicClues(each)))) return alone;
  const whole: Subject = { ...subject, file: loader };
  const [choice] = await chooseAndTry(whole, askedChoice(options), { ...options, picture: false });
  const trial: Trial = await runTrial(whole, choice, { ...options, pressUntil: file });
  const title: string = `It is a later part of "${files[loader]!.name}"`;
  if (trial.loaded.has(file))
    return [choice, { ...trial, notes: [`${title}, and was started by it.`, ...trial.notes] }, judge(file, trial)];
  return [
    alone[0],
    alone[1],
    ["loads", `${title}, which the check could not bring to load it. It does not run by itself.`],
  ];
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

/** Whether a block is shorter or longer than its header says, and a program took it as it is and loaded the next. */
function isReadPast({ severity, code, block = -1 }: Finding, trial: Trial, [verdict]: Judgement): boolean {
  const isOddLength: boolean = severity === "error" && (code === "cut-off" || code === "length");
  const hasReadOn: boolean = trial.reached > block && (trial.hasOwnLoader || trial.uses.includes("machine code"));
  return isOddLength && hasReadOn && verdict === "runs";
}

function unloaded(tape: Tape, file: number | undefined, verdict: Verdict, reason: string): ProgramCheck {
  const program: string | null = tape.files[file ?? -1]?.name || null;
  return { program, file: file ?? null, machine: null, verdict, reason, loaded: [], uses: [], notes: [] };
}

function describeRun(tape: Tape, index: number, [choice, trial, [verdict, reason]]: Result): ProgramCheck {
  const file: TapeFile = tape.files[index]!;
  const clues: BasicClues[] = [...new Set([file, ...trial.asked])]
    .filter(({ type }) => type === "program")
    .map(basicClues);
  const extension: string | undefined =
    verdict === "runs" ? clues.find((each) => each.extension)?.extension?.name : undefined;
  const ported: Use[] = clues
    .flatMap(({ hardware }) => hardware)
    .flatMap(({ model, use }) => (use && canStandIn(choice.model, model) ? use : []));
  return {
    program: file.name,
    file: index,
    machine: choice.model,
    ...(choice.usr0 && { usr0: true }),
    verdict,
    reason,
    machineReason: choice.reason,
    loaded: [...trial.loaded]
      .map((each) => tape.files.indexOf(each))
      .filter((each) => each > index)
      .sort((a, b) => a - b),
    uses: [...new Set([...trial.uses, ...clues.flatMap(({ uses }) => [...uses]), ...ported])].sort(),
    notes: [...(extension ? [`Lines that the check did not reach need ${extension}.`] : []), ...trial.notes],
    picture: trial.picture,
    udgs: trial.udgs,
  };
}

/** `started` holds the programs that a loader has started, on this side or an earlier one. */
async function* checkSide(
  tape: Tape,
  sides: readonly Side[],
  started: Set<TapeFile>,
  options: CheckOptions,
): AsyncGenerator<ProgramCheck> {
  const findings: Finding[] = diagnose(tape);
  const hasProgram: boolean = tape.files.some(({ type }) => type === "program");
  const isSubject = (file: TapeFile): boolean => (hasProgram ? file.type === "program" : file.header !== undefined);
  const subjects: number[] =
    options.file === undefined ? tape.files.flatMap((file, i) => (isSubject(file) ? i : [])) : [options.file];
  // With no loader on the tape to vouch for a block, the ROM's checksum is all that there is to go by. If none of
  // several blocks has it, they were not saved with one.
  const badSums: number = findings.filter(({ code }) => code === "checksum").length;
  const goesByChecksum: boolean = subjects.length === 0 && (badSums < 2 || badSums < tape.files.length);
  const isDamage = ({ severity, code }: Finding): boolean =>
    severity === "error" || code === "no-header" || (goesByChecksum && severity === "warning" && code === "checksum");
  const unmentioned: Set<Finding> = new Set(options.file === undefined ? findings.filter(isDamage) : []);
  const loaders: number[] = findTitles(tape).flatMap(({ files }) => files.map(() => files[0]!));

  /** The last program that ran by itself. */
  let lastStarter: number = -1;

  for (const index of subjects) {
    const file: TapeFile = tape.files[index]!;
    const own: CheckOptions & { skip?: boolean } = { ...options, ...options.forFile?.(index) };
    const isLaterPart: boolean = options.file === undefined && file.type === "program" && loaders[index] !== index;
    if (own.skip || started.has(file) || (isLaterPart && !basicClues(file).isBasic)) continue;
    const subject: Subject = { tape, file: index, sides };
    let result: Result = await tryOut(subject, own);
    const alone: Result = result;
    const loader: number = Math.max(loaders[index]!, lastStarter);
    if (isLaterPart && file.health !== "damaged" && ["report", "crashed"].includes(result[2][0])) {
      result = await tryThroughLoader(subject, loader, alone, own);
    } else if (result[2][0] === "runs") lastStarter = index;
    const [, trial] = result;
    for (const stage of trial.asked) started.add(stage);
    const met: Finding[] = findings.filter(
      ({ file: other, block = -1 }) => other === index || (block >= file.block && block <= trial.reached),
    );
    const damage: Finding | undefined = causeOfFailure(tape, index, trial, met);
    if (damage) unmentioned.delete(damage);
    const doubts: Finding[] = met.filter((each) => each !== damage && ["repair", "warning"].includes(each.severity));
    const tricks: Finding[] = damage ? [] : met.filter((each) => isReadPast(each, trial, result[2]));
    for (const trick of tricks) unmentioned.delete(trick);
    const check: ProgramCheck = describeRun(
      tape,
      index,
      damage ? [result[0], trial, ["damaged", damage.message]] : result,
    );
    yield {
      ...check,
      ...(result !== alone && { partOf: loader }),
      notes: [
        ...doubts.map(({ message }) => message),
        ...tricks.map(
          ({ message }) => `${message} The program read on past it and ran, so that may be its protection.`,
        ),
        ...check.notes,
      ],
    };
  }
  for (const { file, message } of unmentioned) yield unloaded(tape, file, "damaged", message);
  if (subjects.length > 0 || unmentioned.size > 0) return;
  if (tape.files.length === 0) {
    yield unloaded(tape, undefined, "unreadable", "It holds no file that a Spectrum can load.");
    return;
  }
  const reason: string = "It holds only headerless data. Perhaps a program on another tape loads it.";
  const doubt: string = "No block has the ROM's checksum, so only their own loader can tell whether they are whole.";
  yield { ...unloaded(tape, undefined, "loads", reason), notes: badSums > 0 ? [doubt] : [] };
}

/**
 * Loads each title on a tape and gives it a verdict. On a tape with no program, each other file is loaded.
 * Damage that no program runs into gets a verdict of its own, so none goes unmentioned.
 */
export async function* checkTape(tape: Tape, options: CheckOptions = {}): AsyncGenerator<ProgramCheck> {
  checkTapeArgument("checkTape", tape);
  if (options.file !== undefined) chooseFile(tape, options.file);
  yield* checkSide(tape, [], new Set(), options);
}

/** As `checkTape`, for each of a title's tapes in turn. A program on one may go on to load from those after it. */
export async function* checkSides(
  sides: readonly Side[],
  options: CheckOptions = {},
): AsyncGenerator<[side: Side, check: ProgramCheck]> {
  const started: Set<TapeFile> = new Set();
  for (const [index, side] of sides.entries()) {
    const checks = checkSide(side.tape, sides.slice(index + 1), started, { ...options, name: side.name });
    for await (const check of checks) yield [side, check];
  }
}

/** The verdict on a machine that a snapshot, a cartridge or a disk has set going. It is run on from where it is. */
export function checkMachine(machine: Machine, options: Pick<CheckOptions, "picture" | "keys"> = {}): ProgramCheck {
  const { tape } = machine.deck;
  const trial: Trial = watchMachine(machine, options, tape ? [tape] : []);
  const [verdict, reason] = judge(undefined, trial);
  const { model, uses, notes, picture, udgs } = trial;
  const machineReason: string = "that is what the file is for";
  return {
    program: null,
    file: null,
    machine: model,
    verdict,
    reason,
    machineReason,
    loaded: [],
    uses,
    notes,
    picture,
    udgs,
  };
}
