import { SYSVAR, TOKEN } from "../basic-rom/index.ts";
import { hasUsr0Mode, mayStartItself } from "../machine/index.ts";
import type { TapeFile } from "../tape/index.ts";
import { MODELS, type ModelId } from "../ula/index.ts";
import { basicClues } from "./basic-clues.ts";
import type { ModelChoice } from "./choice.ts";
import { type Evidence, ruledOut } from "./evidence.ts";
import { type Hardware, mostTelling } from "./ports.ts";
import { type RomCalls, weighRomCalls } from "./rom-calls.ts";
import { runTrial } from "./run-trial.ts";
import { hasFailed, RUN_SECONDS, type Subject, TAPE_ERROR, type Trial, type TrialOptions } from "./trial.ts";

type Setting = Omit<ModelChoice, "reason">;
export type Tried = [choice: ModelChoice, trial: Trial];

const END_OF_WORKSPACE: number = 24_000;

/** How well a program fared, from worst to best. */
export const FARING = { failed: 0, showsNothing: 1, ended: 2, goesOn: 3 } as const;

/** Whether BASIC has lost its program though it has no NEW to do that. */
export function hasLostProgram({ outcome, loaded }: Trial): boolean {
  const hasNew: boolean = [...loaded].some(
    (file) => file.type === "program" && basicClues(file).commands.has(TOKEN.NEW),
  );
  return outcome === "cleared" && !hasNew && [...loaded][0]?.type === "program";
}

/** CODE that lands on BASIC's workspace upsets the very LOAD that reads it. With its system variables it may start itself. */
function overwritesBasic({ address = 0 }: TapeFile): boolean {
  return address > SYSVAR.P_RAMT && address < END_OF_WORKSPACE;
}

/**
 * Whether what a file did came only of where it landed. CODE that may start itself is given no CLEAR. If it goes on to
 * load nothing, it was data after all.
 */
export function hasUpsetBasic(file: TapeFile, trial: Trial): boolean {
  const hasLoadedMore: boolean = trial.loaded.size > 1 || trial.hasOwnLoader;
  if (mayStartItself(file, MODELS[trial.model])) return hasFailed(trial) || !hasLoadedMore;
  return overwritesBasic(file) && hasFailed(trial);
}

export function isTimex(model: ModelId): boolean {
  return MODELS[model].basic === "ts2068";
}

export function faring(trial: Trial): number {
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
export class Comparison {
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
    const subject: TapeFile = tape.files[file]!;
    if (poor.missing || isTapeAtFault || subject.health === "damaged") return undefined;
    if (overwritesBasic(subject) || hasUpsetBasic(subject, poor)) return undefined;
    const hasFailedThere: boolean = faring(poor) === FARING.failed;
    const { timexLead, isClear } = await this.romCalls(poor);
    const barred: ModelId[] = [poor.model, ...ruledOut(tape)];
    const models: ModelId[] = timexLead > 0 ? ["ts2068", "48", "128"] : ["48", "128", "ts2068"];
    // Programs that were written on a clone may do what only a 128K minds, such as reading its paging port.
    const { sure } = this.#evidence;
    if (sure && hasUsr0Mode(sure.model) && hasUsr0Mode(poor.model)) models.unshift("plus2a");
    let found: Tried | undefined;
    for (const model of models.filter((each) => !barred.includes(each))) {
      const lead: number = isTimex(model) ? timexLead : -timexLead;
      // Code that runs on a ROM which it was not written for can end up in a loop that looks healthy.
      if (lead < 0 && isClear) continue;
      if (!hasFailedThere && !(isTimex(model) !== isTimex(poor.model) && lead > 0)) continue;
      // The others are slower at BASIC, and must not pass just for not having reached the same error yet.
      const trial: Trial = await this.trial({ model }, Math.max(RUN_SECONDS, 2 * poor.seconds));
      if (!trial.attentive || trial.outcome === "starved" || trial.outcome === "asking") continue;
      // One that never reached the program's own loader has only failed sooner.
      if (poor.hasOwnLoader && !trial.hasOwnLoader) continue;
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
    if (first.asksFor128K && !hasUsr0Mode(first.model))
      return { model: "128", reason: `on the ${MODELS[first.model].name} it says that it needs a 128K` };
    if (this.#evidence.isNamed48K && MODELS[first.model].paging === "none" && faring(first) === FARING.goesOn)
      return undefined;
    if (used)
      return { model: used.model, reason: `in a trial load it used ${used.name}`, usr0: first.needsUsr0 || undefined };
    const isDone: boolean = faring(first) === FARING.ended;
    const guess: ModelChoice | undefined = isDone ? undefined : this.#evidence.guess(faring(first) === FARING.goesOn);
    if (!isClear) return guess ?? this.#evidence.fromNeighbours();
    if (guess && !isTimex(guess.model)) return guess;
    return isOnTimex ? { model: "48", reason: "its machine code calls routines of the Spectrum's ROM" } : undefined;
  }
}
