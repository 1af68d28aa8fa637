import { TOKEN } from "../basic-rom/index.ts";
import { chooseFile, hasUsr0Mode, type Side } from "../machine/index.ts";
import type { Tape } from "../tape/index.ts";
import { MODELS, type ModelId } from "../ula/index.ts";
import { basicClues } from "./basic-clues.ts";
import { type ModelChoice, USUAL_CHOICE } from "./choice.ts";
import { type Evidence, gatherEvidence, ruledOut } from "./evidence.ts";
import { canStandIn, type Hardware, mostTelling } from "./ports.ts";
import { type RomCalls, weighRomCalls } from "./rom-calls.ts";
import { hasFailed, RUN_SECONDS, runTrial, type Subject, TAPE_ERROR, type Trial, type TrialOptions } from "./trial.ts";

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

type Setting = Omit<ModelChoice, "reason">;
type Tried = [choice: ModelChoice, trial: Trial];

/** How well a program fared, from worst to best. */
const FARING = { failed: 0, showsNothing: 1, ended: 2, goesOn: 3 } as const;

/** Whether BASIC has lost its program though it has no NEW to do that. */
export function hasLostProgram({ outcome, loaded }: Trial): boolean {
  const hasNew: boolean = [...loaded].some(
    (file) => file.type === "program" && basicClues(file).commands.has(TOKEN.NEW),
  );
  return outcome === "cleared" && !hasNew && [...loaded][0]?.type === "program";
}

function isTimex(model: ModelId): boolean {
  return MODELS[model].basic === "ts2068";
}

function faring(trial: Trial): number {
  const { outcome } = trial;
  // A program's own loader that has gone past all that the tape holds has failed to read it.
  if (hasFailed(trial) || hasLostProgram(trial) || (outcome === "starved" && trial.hasOwnLoader)) return FARING.failed;
  if (outcome === "report" || outcome === "prompt" || outcome === "cleared") return FARING.ended;
  return trial.isBlank || outcome === "unfinished" ? FARING.showsNothing : FARING.goesOn;
}

function whatHappens(trial: Trial): string {
  if (trial.report) return `stops with "${trial.report.text}"`;
  if (trial.outcome === "starved") return "does not load";
  return faring(trial) === FARING.showsNothing ? "shows nothing" : "fails";
}

/** Compares how one program fares on several machines. Each is tried once. */
class Comparison {
  readonly #trials: Map<string, Trial> = new Map();
  readonly #subject: Subject;
  readonly #evidence: Evidence;
  readonly #options: TrialOptions;

  constructor(subject: Subject, evidence: Evidence, options: TrialOptions) {
    this.#subject = subject;
    this.#evidence = evidence;
    this.#options = options;
  }

  async trial(setting: Setting, seconds?: number): Promise<Trial> {
    const key: string = `${setting.model} ${setting.usr0 === true}`;
    if (!this.#trials.has(key))
      this.#trials.set(key, await runTrial(this.#subject, setting, { ...this.#options, seconds }));
    return this.#trials.get(key)!;
  }

  romCalls(trial: Trial): Promise<RomCalls> {
    // Code that runs wild often copies the ROM into RAM, with all of the ROM's own calls.
    const inMemory: Iterable<number> = hasFailed(trial) ? [] : trial.romTargets;
    return weighRomCalls(new Set([...this.#evidence.romTargets(), ...inMemory]));
  }

  /** A 128K on which a program fails is tried again in USR 0 mode. */
  async attempt(choice: ModelChoice): Promise<Tried> {
    const trial: Trial = await this.trial(choice);
    const mayHelp: boolean = hasUsr0Mode(choice.model) && !choice.usr0 && this.#evidence.opaque;
    if (!mayHelp || faring(trial) !== FARING.failed || trial.missing || this.#evidence.needs128Basic)
      return [choice, trial];
    const second: Trial = await this.trial({ ...choice, usr0: true });
    return faring(second) > FARING.showsNothing ? [{ ...choice, usr0: true }, second] : [choice, trial];
  }

  /** A machine on which a program does well, after it has done badly on another. */
  async better(poor: Trial): Promise<Tried | undefined> {
    const { tape, file } = this.#subject;
    const isTapeAtFault: boolean = poor.report?.code === TAPE_ERROR && !poor.hasOwnLoader;
    if (poor.missing || isTapeAtFault || tape.files[file]?.health === "damaged") return undefined;
    const hasFailedThere: boolean = faring(poor) === FARING.failed;
    const { timexLead, isClear } = await this.romCalls(poor);
    const barred: ModelId[] = [poor.model, ...ruledOut(tape)];
    const models: ModelId[] = timexLead > 0 ? ["ts2068", "48", "128"] : ["48", "128", "ts2068"];
    let found: Tried | undefined;
    for (const model of models.filter((each) => !barred.includes(each))) {
      const lead: number = isTimex(model) ? timexLead : -timexLead;
      // Code that runs on a ROM which it was not written for can end up in a loop that looks healthy.
      if (lead < 0 && isClear) continue;
      if (!hasFailedThere && !(isTimex(model) !== isTimex(poor.model) && lead > 0)) continue;
      // The others are slower at BASIC, and must not pass just for not having reached the same error yet.
      const trial: Trial = await this.trial({ model }, Math.max(RUN_SECONDS, 2 * poor.seconds));
      if (!trial.attentive || trial.outcome === "starved" || trial.outcome === "asking") continue;
      const reason: string = `it ${whatHappens(poor)} on the ${MODELS[poor.model].name}, and runs here`;
      if (faring(trial) === FARING.goesOn) return [{ model, reason }, trial];
      // Code that has gone astray often comes back to BASIC, so an end is a success only with something to show for it.
      const isEnd: boolean = faring(trial) === FARING.ended && trial.loaded.size >= poor.loaded.size;
      if (hasFailedThere && isEnd && (poor.report || lead > 0)) found ??= [{ model, reason }, trial];
    }
    return found;
  }

  /** What a first trial points to, besides the model that it was on. */
  async candidate(first: Trial): Promise<ModelChoice | undefined> {
    const used: Hardware | undefined = mostTelling(first.hardware);
    const { timexLead, isClear } = await this.romCalls(first);
    const isOnTimex: boolean = isTimex(first.model);
    if (isClear && timexLead > 0) {
      return isOnTimex ? undefined : { model: "ts2068", reason: "its machine code calls routines of the TS2068's ROM" };
    }
    if (used)
      return { model: used.model, reason: `in a trial load it used ${used.name}`, usr0: first.needsUsr0 || undefined };
    const isDone: boolean = faring(first) === FARING.ended;
    const guess: ModelChoice | undefined = isDone ? undefined : this.#evidence.guess(faring(first) === FARING.goesOn);
    if (!isClear) return guess ?? this.#evidence.fromNeighbours();
    if (guess && !isTimex(guess.model)) return guess;
    return isOnTimex ? { model: "48", reason: "its machine code calls routines of the Spectrum's ROM" } : undefined;
  }
}

/** The preferred model takes the place of one whose hardware it has too. */
function preferring(choice: ModelChoice, prefer: ModelId | undefined): ModelChoice {
  return prefer && canStandIn(prefer, choice.model) ? { ...choice, model: prefer } : choice;
}

function usualChoice({ usual }: Evidence, prefer: ModelId | undefined): ModelChoice {
  return prefer
    ? { model: prefer, reason: "it is the preferred model, and nothing on the tape asks for another" }
    : (usual ?? USUAL_CHOICE);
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
): Promise<[...Tried, better?: ModelChoice]> {
  const evidence: Evidence = gatherEvidence(subject.tape, subject.file, options.name);
  const comparison: Comparison = new Comparison(subject, evidence, options);
  const settled: ModelChoice | undefined = asked ? withUsr0(asked, evidence) : withoutTrial(subject, evidence, options);
  if (!settled) return byTrial(comparison, usualChoice(evidence, options.prefer));
  const tried: Tried = asked ? [settled, await comparison.trial(settled)] : await comparison.attempt(settled);
  const better: Tried | undefined = faring(tried[1]) === FARING.failed ? await comparison.better(tried[1]) : undefined;
  return asked ? [...tried, better?.[0]] : (better ?? tried);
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
  const file: number | undefined = chooseFile(tape, options.file);
  const evidence: Evidence = gatherEvidence(tape, file ?? 0, options.name);
  if (file === undefined) return evidence.sure ?? usualChoice(evidence, options.prefer);
  const subject: Subject = { tape, file, sides: options.sides };
  return (
    withoutTrial(subject, evidence, options) ??
    (await byTrial(new Comparison(subject, evidence, {}), usualChoice(evidence, options.prefer)))[0]
  );
}

/** For a program that has failed on one model: another on which it runs, if there is one. */
export async function findBetterModel(
  tape: Tape,
  file: number | string | undefined,
  failedOn: ModelId,
): Promise<ModelChoice | undefined> {
  const index: number | undefined = chooseFile(tape, file);
  if (index === undefined) return undefined;
  // A failure that came of what somebody typed will not come in a trial, and then a trial elsewhere proves nothing.
  const [, trial, better] = await chooseAndTry({ tape, file: index }, { model: failedOn, reason: "" }, {});
  if (faring(trial) === FARING.failed) return better;
  const { sure } = gatherEvidence(tape, index);
  return sure && sure.model !== failedOn ? sure : undefined;
}
