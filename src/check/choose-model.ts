import { chooseFile } from "../machine/index.ts";
import type { Tape } from "../tape/index.ts";
import { MODELS, type ModelId } from "../ula/index.ts";
import { type ModelChoice, USUAL_CHOICE } from "./choice.ts";
import { type Evidence, gatherEvidence, ruledOut } from "./evidence.ts";
import { type Hardware, mostTelling } from "./ports.ts";
import { hasFailed, RUN_SECONDS, runTrial, TAPE_ERROR, type Trial, type TrialOptions } from "./trial.ts";

export interface ChooseOptions {
  /** The program, by name or by its index in the tape's files. By default, the first. */
  readonly file?: number | string;
  /** The name of the tape's own file, which sometimes says what it is for. */
  readonly name?: string;
  /** False goes by what is written on the tape, and runs nothing. */
  readonly trial?: boolean;
}

/** Enough for any load that the ROM's trap can do. A turbo loader takes minutes, and nobody should wait for it twice. */
const QUICK: TrialOptions = { patience: 15 };
/** One of each family of ROM. */
const ALTERNATIVES: readonly ModelId[] = ["48", "128", "ts2068"];

/** A model on which a program does well, after it has failed on another. */
export async function betterModel(
  tape: Tape,
  file: number,
  failure: Pick<Trial, "model" | "report">,
): Promise<ModelChoice | undefined> {
  if (failure.report?.code === TAPE_ERROR || tape.files[file]?.health === "damaged") return undefined;
  const barred: ModelId[] = [failure.model, ...ruledOut(tape)];
  const what: string = failure.report ? `stops with "${failure.report.text}"` : "fails";
  for (const model of ALTERNATIVES.filter((each) => !barred.includes(each))) {
    // The others are slower at BASIC, and must not pass just for not having reached the same error yet.
    const trial: Trial = await runTrial(tape, file, model, { ...QUICK, seconds: 2 * RUN_SECONDS });
    if (!hasFailed(trial) && trial.attentive && trial.outcome !== "unfinished") {
      return { model, reason: `it ${what} on the ${MODELS[failure.model].name}, and runs here` };
    }
  }
  return undefined;
}

/** The choice, and the trial on the chosen model if it took one that went to its end. */
export async function decide(
  tape: Tape,
  file: number,
  options: ChooseOptions & Pick<TrialOptions, "picture">,
): Promise<[ModelChoice, Trial?]> {
  const evidence: Evidence = gatherEvidence(tape, file, options.name);
  if (evidence.sure) return [evidence.sure];
  if (!evidence.opaque && tape.files[file]?.type === "program") return [USUAL_CHOICE];
  if (!evidence.opaque || options.trial === false) return [evidence.guess(false) ?? USUAL_CHOICE];

  const quick: TrialOptions = { ...QUICK, picture: options.picture };
  const chosen = (choice: ModelChoice, trial: Trial): [ModelChoice, Trial?] =>
    trial.outcome === "unfinished" ? [choice] : [choice, trial];
  const on48K: Trial = await runTrial(tape, file, "48", { ...quick, watchPorts: true });
  const used: Hardware | undefined = mostTelling(on48K.hardware);
  const failed: boolean = hasFailed(on48K);
  const hasEnded: boolean = on48K.outcome === "report" && !failed;
  const seen: ModelChoice | undefined = used && { model: used.model, reason: `in a trial load it used ${used.name}` };
  const candidate: ModelChoice | undefined =
    seen ?? (hasEnded ? undefined : evidence.guess(on48K.outcome === "running"));
  if (candidate) {
    const trial: Trial = await runTrial(tape, file, candidate.model, quick);
    // Many programs that use the 128K's hardware cannot be started from its BASIC, but do run on a 48K.
    if (!hasFailed(trial) || (failed && seen)) return chosen(candidate, trial);
  }
  const better: ModelChoice | undefined = failed ? await betterModel(tape, file, on48K) : undefined;
  return better ? [better] : chosen(USUAL_CHOICE, on48K);
}

/**
 * The model for a program, and why. The tape's hardware list comes first, then the program's BASIC. Only a program
 * that runs machine code is tried out, so plain BASIC costs one pass over its lines.
 */
export async function chooseModel(tape: Tape, options: ChooseOptions = {}): Promise<ModelChoice> {
  const file: number | undefined = chooseFile(tape, options.file);
  if (file === undefined) return gatherEvidence(tape, 0, options.name).sure ?? USUAL_CHOICE;
  return (await decide(tape, file, options))[0];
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
  const failure: Trial = await runTrial(tape, index, failedOn, { ...QUICK, seconds: 2 * RUN_SECONDS });
  if (hasFailed(failure)) return betterModel(tape, index, failure);
  const { sure } = gatherEvidence(tape, index);
  return sure && sure.model !== failedOn ? sure : undefined;
}
