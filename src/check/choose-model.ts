import { checkTapeArgument } from "../arguments.ts";
import { chooseFile, hasUsr0Mode, type Side } from "../machine/index.ts";
import type { Tape } from "../tape/index.ts";
import type { ModelId } from "../ula/index.ts";
import { type ModelChoice, USUAL_CHOICE } from "./choice.ts";
import { Comparison, FARING, faring, isTimex, type Tried } from "./comparison.ts";
import { type Evidence, gatherEvidence } from "./evidence.ts";
import { canStandIn } from "./ports.ts";
import type { Subject, TrialOptions } from "./trial.ts";

export interface ChooseOptions {
  /** The program, by name or by its index in the tape's files. By default, the first. */
  readonly file?: number | string;
  /** The name of the tape's own file, which sometimes says what it is for. */
  readonly name?: string;
  /** The model for a program that gives no reason for another. By default, the 48K. */
  readonly prefer?: ModelId;
  /** The title's other tapes, which the program may ask for. */
  readonly sides?: readonly Side[];
  /** False goes by what is written on the tape, and runs nothing. */
  readonly trial?: boolean;
}

/** The preferred model takes the place of one whose hardware it has too. */
function preferring(choice: ModelChoice, prefer: ModelId | undefined): ModelChoice {
  return prefer && canStandIn(prefer, choice.model) ? { ...choice, model: prefer } : choice;
}

function usualChoice({ usual, isForSpectrum }: Evidence, prefer: ModelId | undefined): ModelChoice {
  const reason: string = "it is the preferred model, and nothing on the tape asks for another";
  const choice: ModelChoice = prefer ? { model: prefer, reason } : (usual ?? USUAL_CHOICE);
  return isForSpectrum && isTimex(choice.model)
    ? { model: USUAL_CHOICE.model, reason: "its BASIC uses memory that a TS2068 keeps for itself" }
    : choice;
}

/** The choice, if what is written on the tape settles it. */
function withoutTrial(
  { tape, file }: Subject,
  evidence: Evidence,
  { prefer, trial }: ChooseOptions,
): ModelChoice | undefined {
  if (evidence.sure) return preferring(evidence.sure, prefer);
  if (!evidence.opaque && tape.files[file]?.type === "program") return usualChoice(evidence, prefer);
  if (evidence.opaque && trial !== false) return undefined;
  const guess: ModelChoice | undefined = evidence.guess(false);
  return guess ? preferring(guess, prefer) : usualChoice(evidence, prefer);
}

async function byTrial(comparison: Comparison, choice: ModelChoice): Promise<Tried> {
  const usual: Tried = await comparison.attempt(choice);
  const [, first] = usual;
  const candidate: ModelChoice | undefined = await comparison.candidate(first);
  if (candidate && !canStandIn(first.model, candidate.model)) {
    const tried: Tried = await comparison.attempt(candidate);
    // Many programs that touch another model's hardware do worse there, or cannot be started from its BASIC.
    const isNoWorse: boolean = faring(tried[1]) >= Math.min(faring(first), FARING.ended);
    if (isNoWorse && faring(tried[1]) > FARING.failed) return tried;
    if (isNoWorse) return (await comparison.better(first)) ?? (first.hardware.length > 0 ? tried : usual);
  }
  return faring(first) === FARING.goesOn ? usual : ((await comparison.better(first)) ?? usual);
}

/** Chooses a program's machine and tries it there. With `asked`, the choice is made, but a better one may be named. */
export async function chooseAndTry(
  subject: Subject,
  asked: ModelChoice | undefined,
  options: ChooseOptions & TrialOptions,
  evidence: Evidence = gatherEvidence(subject.tape, subject.file, options.name),
): Promise<[...Tried, better?: ModelChoice]> {
  const comparison: Comparison = new Comparison(subject, evidence, options);
  const settled: ModelChoice | undefined = asked ? withUsr0(asked, evidence) : withoutTrial(subject, evidence, options);
  if (!settled) return byTrial(comparison, usualChoice(evidence, options.prefer));
  const tried: Tried = asked ? [settled, await comparison.trial(settled)] : await comparison.attempt(settled);
  const better: Tried | undefined = faring(tried[1]) === FARING.failed ? await comparison.better(tried[1]) : undefined;
  if (!asked) return better ?? tried;
  const { timexLead, isClear } = await comparison.romCalls(tried[1]);
  if (better || !isClear || timexLead > 0 === isTimex(asked.model)) return [...tried, better?.[0]];
  const note: string = `Its machine code seems to call routines of the ${timexLead > 0 ? "TS2068" : "Spectrum"}'s ROM, which this machine lacks.`;
  return [tried[0], { ...tried[1], notes: [note, ...tried[1].notes] }];
}

function withUsr0(choice: ModelChoice, { needsUsr0 }: Evidence): ModelChoice {
  return needsUsr0 && hasUsr0Mode(choice.model) ? { ...choice, usr0: true } : choice;
}

/** Whether a program's BASIC pages memory in a way that 128 BASIC would undo. */
export function needsUsr0(tape: Tape, file: number): boolean {
  return gatherEvidence(tape, file).needsUsr0;
}

/**
 * The model for a program, and why. The tape's hardware list comes first, then the program's BASIC. Only a program
 * that runs machine code is tried out, so plain BASIC costs one pass over its lines.
 */
export async function chooseModel(tape: Tape, options: ChooseOptions = {}): Promise<ModelChoice> {
  checkTapeArgument("chooseModel", tape);
  const file: number | undefined = chooseFile(tape, options.file);
  const evidence: Evidence = gatherEvidence(tape, file ?? 0, options.name);
  if (file === undefined) return evidence.sure ?? usualChoice(evidence, options.prefer);
  const subject: Subject = { tape, file, sides: options.sides };
  const needsTrial: boolean = evidence.opaque && !evidence.isCertain && options.trial !== false;
  if (!needsTrial) return withoutTrial(subject, evidence, options)!;
  return (await chooseAndTry(subject, undefined, options, evidence))[0];
}

/** For a program that has failed on one model: another on which it runs, if there is one. */
export async function findBetterModel(
  tape: Tape,
  file: number | string | undefined,
  failedOn: ModelId,
): Promise<ModelChoice | undefined> {
  checkTapeArgument("findBetterModel", tape);
  const index: number | undefined = chooseFile(tape, file);
  if (index === undefined) return undefined;
  const evidence: Evidence = gatherEvidence(tape, index);
  // A failure that came of what somebody typed will not come in a trial, and then a trial elsewhere proves nothing.
  const [, trial, better] = await chooseAndTry({ tape, file: index }, { model: failedOn, reason: "" }, {}, evidence);
  const { sure } = evidence;
  const asked = sure && sure.model !== failedOn && !canStandIn(failedOn, sure.model) ? sure : undefined;
  return (faring(trial) === FARING.failed ? better : undefined) ?? asked;
}
