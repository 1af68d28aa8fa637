import { wordBytes } from "../bytes.ts";
import { hasUsr0Mode, isTimexCapture } from "../machine/index.ts";
import {
  type Block,
  type Capture,
  capturedProgram,
  type HardwareEntry,
  isFromDisk,
  type Tape,
  type TapeFile,
} from "../tape/index.ts";
import { MODELS, type ModelId } from "../ula/index.ts";
import { type BasicClues, basicClues } from "./basic-clues.ts";
import type { ModelChoice } from "./choice.ts";
import { type Hardware, hardwareInCode, mostTelling, PAGING } from "./ports.ts";
import { CALL, romTargets } from "./rom-calls.ts";
import { chainFrom } from "./titles.ts";

/** What can be told of a program's model without running it. */
export interface Evidence {
  /** Settles the matter, unless the program fails there. */
  readonly sure?: ModelChoice;
  /** No trial could show `sure` to be wrong: it comes from the hardware list, a capture, or a model's own keywords. */
  readonly isCertain: boolean;
  /** It puts code where the TS2068 has its own. */
  readonly isForSpectrum: boolean;
  /** Its names say 48K, and do not say 128. */
  readonly isNamed48K: boolean;
  /** For want of any sign of its own. */
  readonly usual?: ModelChoice;
  /** Whether a trial could tell more. */
  readonly opaque: boolean;
  /** It has the 128K's own keywords. */
  readonly needs128Basic: boolean;
  /** Its BASIC pages memory in a way that 128 BASIC would undo. */
  readonly needsUsr0: boolean;
  /** The addresses in the ROM that its machine code seems to call. */
  romTargets(): Set<number>;
  /** What the other programs on its tape suggest. */
  fromNeighbours(): ModelChoice | undefined;
  /** The best guess, for a program that has not shown what it needs. `fits48K`: it was seen to load and run on one. */
  guess(fits48K: boolean): ModelChoice | undefined;
}

/** By their ids in TZX's hardware list. */
const COMPUTERS: readonly ModelId[] = ["16", "48", "48", "128", "plus2", "plus2a", "tc2048", "ts2068"];
/** Of several that a tape runs on, the one that most programs were tested on comes first. */
const PREFERRED: readonly ModelId[] = ["48", "128", "plus2", "plus2a", "ts2068", "tc2048", "16"];
const [COMPUTER, SOUND_DEVICE, AY_CHIP] = [0, 3, 0];
const [USES, DOES_NOT_RUN] = [1, 3];
/** All of a 48K's memory, a loading screen and a loader, with room for what protection schemes load and throw away. */
const MOST_FOR_48K: number = 72_000;
const [SCREEN, SCREEN_LENGTH] = [16_384, 6912];

function hardwareList(tape: Tape): HardwareEntry[] {
  return tape.blocks.flatMap((block) => (block.kind === "hardware" ? block.entries : []));
}

function computers(list: readonly HardwareEntry[], test: (use: number) => boolean): ModelId[] {
  return PREFERRED.filter((model) =>
    list.some(({ type, id, use }) => type === COMPUTER && COMPUTERS[id] === model && test(use)),
  );
}

/** The models that the tape itself says it does not run on. */
export function ruledOut(tape: Tape): ModelId[] {
  return computers(hardwareList(tape), (use) => use === DOES_NOT_RUN);
}

function fromHardwareList(tape: Tape): ModelChoice | undefined {
  const list: HardwareEntry[] = hardwareList(tape);
  const barred: ModelId[] = ruledOut(tape);
  const says = (model: ModelId, what: string): ModelChoice => ({
    model,
    reason: `the tape's hardware list says that it ${what}`,
  });
  const used: ModelId[] = computers(list, (use) => use === USES);
  const special: ModelId | undefined = used.find((model) => MODELS[model].paging !== "none");
  if (special) return says(special, `uses the ${MODELS[special].name}`);
  const usesAy: boolean = list.some(({ type, id, use }) => type === SOUND_DEVICE && id === AY_CHIP && use === USES);
  const runs: ModelId[] = computers(list, (use) => use !== DOES_NOT_RUN);
  const withAy: ModelId | undefined = [...runs, "128" as const].find((model) => MODELS[model].sound !== "beeper");
  if (usesAy && withAy && !barred.includes(withAy)) return says(withAy, "uses the AY sound chip");
  // What runs on a 16K runs on a 48K, unless the list says otherwise.
  const [first] = runs;
  const mayBe48K: boolean = first !== undefined && MODELS[first].paging === "none" && !barred.includes("48");
  if (first) return says(mayBe48K ? "48" : first, `runs on the ${MODELS[first].name}`);
  const left: ModelId | undefined = PREFERRED.find((model) => !barred.includes(model));
  return barred.includes("48") && left ? says(left, "does not run on a 48K") : undefined;
}

/** Those of the tape's own file, of its title and of the program. */
function namesOf(tape: Tape, files: readonly TapeFile[], name: string): string {
  const title = tape.blocks
    .flatMap((block) => (block.kind === "info" ? block.fields : []))
    .find((field) => field.name === "Title");
  return [name.replace(/.*[\\/]/, ""), title?.text, files[0]?.name].join(" ");
}

function guessFrom(tape: Tape, files: readonly TapeFile[], names: string, fits48K: boolean): ModelChoice | undefined {
  const inCode: Hardware | undefined = mostTelling(files.flatMap((file) => hardwareInCode(file.data)));
  if (inCode) return { model: inCode.model, reason: `it has code that uses ${inCode.name}` };
  if (/(?<!\d)2068(?!\d)/.test(names)) return { model: "ts2068", reason: "its name says 2068" };
  if (/(?<!\d)128(?!\d)/.test(names)) return { model: "128", reason: "its name says 128" };
  if (tape.blocks.some((block) => block.kind === "stop" && block.only48K)) {
    return { model: "128", reason: "the tape has a part that only a 128K loads" };
  }
  // Blocks are counted rather than files, since a custom loader's data need not be in any file.
  const next: TapeFile | undefined = tape.files[tape.files.indexOf(files.at(-1)!) + 1];
  const blocks: readonly Block[] = tape.blocks.slice(files[0]?.block, next?.block);
  const size = (block: Block): number => (block.kind === "data" || block.kind === "symbols" ? block.data.length : 0);
  const isLarge: boolean = blocks.reduce((total, block) => total + size(block), 0) > MOST_FOR_48K;
  const isMultiLoad: boolean = blocks.some((block) => block.kind === "stop");
  return isLarge && !isMultiLoad && !fits48K
    ? { model: "128", reason: "it loads more than a 48K can hold" }
    : undefined;
}

function cluesIn(files: readonly TapeFile[]): BasicClues[] {
  return files.filter(({ type }) => type === "program").map(basicClues);
}

function romTargetsIn(files: readonly TapeFile[], clues: readonly BasicClues[]): Set<number> {
  const targets: Set<number> = new Set();
  const isCode = ({ type, address, length }: TapeFile): boolean =>
    type === "headerless" || (type === "code" && !(address === SCREEN && length <= SCREEN_LENGTH));
  for (const { data } of files.filter(isCode)) romTargets(data, targets);
  for (const code of clues.flatMap((each) => each.code)) romTargets(code, targets);
  for (const address of clues.flatMap((each) => each.calls)) romTargets([CALL, ...wordBytes(address)], targets);
  return targets;
}

function fromCapture(file: TapeFile | undefined): ModelChoice | undefined {
  const capture: Capture | undefined = file && (file.capture ?? capturedProgram(file)?.capture);
  if (capture && isTimexCapture(capture)) return { model: "ts2068", reason: "it holds the memory of a TS2068" };
  return file?.capture && { model: "48", reason: "it holds the memory of a machine with a Spectrum's ROM" };
}

function fromDisk(tape: Tape): ModelChoice | undefined {
  return isFromDisk(tape)
    ? { model: "ts2068", reason: "it is on the disk of a TS2068, and nothing asks for another model" }
    : undefined;
}

function fromNeighbours(tape: Tape): ModelChoice | undefined {
  const isTimex = ({ dialect }: BasicClues): boolean =>
    dialect !== undefined && MODELS[dialect.model].basic === "ts2068";
  return tape.files.some((file) => file.type === "program" && isTimex(basicClues(file)))
    ? { model: "ts2068", reason: "it has machine code, and another program on its tape is for the TS2068" }
    : undefined;
}

export function gatherEvidence(tape: Tape, file: number, name: string = ""): Evidence {
  const files: TapeFile[] = chainFrom(tape, file);
  const clues: BasicClues[] = cluesIn(files).filter((each, index) => index === 0 || each.isBasic);
  const hardware: Hardware | undefined = mostTelling(clues.flatMap((each) => each.hardware));
  const dialect: ModelChoice | undefined = clues.find((each) => each.dialect)?.dialect;
  const needs128Basic: boolean = dialect !== undefined && hasUsr0Mode(dialect.model);
  const needsUsr0: boolean =
    !needs128Basic && clues.some((each) => each.hardware.includes(PAGING) && !each.suits128Basic);
  const fromPorts: ModelChoice | undefined = hardware && {
    model: hardware.model,
    reason: `its BASIC uses ${hardware.name}`,
  };
  const declared: ModelChoice | undefined = fromCapture(files[0]) ?? fromHardwareList(tape);
  const sure: ModelChoice | undefined = declared ?? dialect ?? fromPorts;
  const names: string = namesOf(tape, files, name);
  return {
    isNamed48K: /(?<!\d)48k/i.test(names) && !/128|2068|2048/.test(names),
    sure: sure && needsUsr0 && hasUsr0Mode(sure.model) ? { ...sure, usr0: true } : sure,
    isCertain: declared !== undefined || clues.some((each) => each.hasOwnKeywords),
    isForSpectrum: clues.some((each) => each.usesLowMemory),
    usual: fromDisk(tape),
    opaque: clues.some((each) => each.opaque),
    needs128Basic,
    needsUsr0,
    guess: (fits48K) => guessFrom(tape, files, names, fits48K),
    fromNeighbours: () => fromNeighbours(tape),
    romTargets: () => romTargetsIn(files, clues),
  };
}
