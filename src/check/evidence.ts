import type { Block, HardwareEntry, Tape, TapeFile } from "../tape/index.ts";
import { MODELS, type ModelId } from "../ula/index.ts";
import { type BasicClues, basicClues } from "./basic-clues.ts";
import type { ModelChoice } from "./choice.ts";
import { type Hardware, hardwareInCode, mostTelling } from "./ports.ts";

/** What can be told of a program's model without running it. */
export interface Evidence {
  /** Settles the matter. */
  readonly sure?: ModelChoice;
  /** Whether a trial could tell more. */
  readonly opaque: boolean;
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
  const special: ModelId | undefined = used.find((model) => model !== "48" && model !== "16");
  if (special) return says(special, `uses the ${MODELS[special].name}`);
  const usesAy: boolean = list.some(({ type, id, use }) => type === SOUND_DEVICE && id === AY_CHIP && use === USES);
  const runs: ModelId[] = computers(list, (use) => use !== DOES_NOT_RUN);
  const withAy: ModelId | undefined = [...runs, "128" as const].find((model) => MODELS[model].sound !== "beeper");
  if (usesAy && withAy && !barred.includes(withAy)) return says(withAy, "uses the AY sound chip");
  // What runs on a 16K runs on a 48K, unless the list says otherwise.
  if (runs[0])
    return says(runs[0] === "16" && !barred.includes("48") ? "48" : runs[0], `runs on the ${MODELS[runs[0]].name}`);
  const left: ModelId | undefined = PREFERRED.find((model) => !barred.includes(model));
  return barred.includes("48") && left ? says(left, "does not run on a 48K") : undefined;
}

/** A program, the files after it that it could load, and the clues in the programs among them. */
function chainFrom(tape: Tape, first: number): { files: TapeFile[]; clues: BasicClues[] } {
  const files: TapeFile[] = [];
  const clues: BasicClues[] = [];
  for (let index = first; index < tape.files.length; index++) {
    const file: TapeFile = tape.files[index]!;
    const last: BasicClues | undefined = clues.at(-1);
    const isLoaded: boolean | undefined =
      file.type === "program" ? last?.loadsProgram : last?.loadsFiles || last?.opaque;
    if (index > first && !isLoaded) break;
    files.push(file);
    if (file.type === "program") clues.push(basicClues(file));
  }
  return { files, clues };
}

function guessFrom(tape: Tape, files: readonly TapeFile[], name: string, fits48K: boolean): ModelChoice | undefined {
  const inCode: Hardware | undefined = mostTelling(files.flatMap((file) => hardwareInCode(file.data)));
  if (inCode) return { model: inCode.model, reason: `it has code that uses ${inCode.name}` };
  const title = tape.blocks
    .flatMap((block) => (block.kind === "info" ? block.fields : []))
    .find((field) => field.name === "Title");
  const names: string = [name.replace(/.*[\\/]/, ""), title?.text, files[0]?.name].join(" ");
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

export function gatherEvidence(tape: Tape, file: number, name: string = ""): Evidence {
  const { files, clues } = chainFrom(tape, file);
  const hardware: Hardware | undefined = mostTelling(clues.flatMap((each) => each.hardware));
  const fromPorts: ModelChoice | undefined = hardware && {
    model: hardware.model,
    reason: `its BASIC uses ${hardware.name}`,
  };
  const fromBasic: ModelChoice | undefined = clues.find((each) => each.dialect)?.dialect ?? fromPorts;
  return {
    sure: fromHardwareList(tape) ?? fromBasic,
    opaque: clues.some((each) => each.opaque),
    guess: (fits48K) => guessFrom(tape, files, name, fits48K),
  };
}
