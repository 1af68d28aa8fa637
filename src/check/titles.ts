import { checkTapeArgument } from "../arguments.ts";
import { TOKEN } from "../basic-rom/index.ts";
import { toBinaryString } from "../bytes.ts";
import { type Block, isFromDisk, type Tape, type TapeFile } from "../tape/index.ts";
import { type BasicClues, basicClues, type Request } from "./basic-clues.ts";

/** A program and the files that it goes on to load, or a file that belongs to no program. */
export interface Title {
  /** That of its first file. */
  readonly name: string;
  /** Indexes into the tape's files, in order. */
  readonly files: readonly number[];
}

/** A loading screen and a loader come to less. */
const SMALLEST_GAME: number = 10_000;
/** A program with none of these runs each of its LOADs, once and in order. */
const BRANCHES: readonly number[] = [
  TOKEN.IF,
  TOKEN["GO TO"],
  TOKEN["GO SUB"],
  TOKEN.FOR,
  TOKEN.STOP,
  TOKEN.RUN,
  TOKEN.SAVE,
];

/** Which of the LOADs that are still to come would take a file: one that names it, else one that takes any. */
function takerOf(file: TapeFile, requests: readonly Request[]): number {
  const fitting = (test: (name: string | undefined) => boolean): number =>
    requests.findIndex(({ type, name }) => type === file.type && test(name));
  const named: number = fitting((name) => name?.toLowerCase() === file.header?.name.trimEnd().toLowerCase());
  if (named >= 0) return named;
  // A program that works out the name of a program is a menu or a tool. Data under another name is played all the same.
  return fitting((name) => name === "" || file.type !== "program");
}

/**
 * Whether a loader's LOADs pass over a program, as they do one that was left on the tape by mistake: the files behind
 * it are just those that are still wanted, and more than it would load itself.
 */
function isPassedOver(tape: Tape, index: number, loader: BasicClues, requests: readonly Request[]): boolean {
  const [behind, next] = [
    tape.files.slice(index + 1, index + 1 + requests.length),
    tape.files[index + 1 + requests.length],
  ];
  const isWanted = ({ type }: Request, i: number): boolean => type !== "program" && type === behind[i]?.type;
  const own: number = basicClues(tape.files[index]!).requests.length;
  if (own >= requests.length || BRANCHES.some((each) => loader.commands.has(each))) return false;
  return requests.every(isWanted) && (!next || next.type === "program");
}

/** Whether a loader has a signal of its own, and has brought in no more than a picture by the time of a later file. */
function hasOnlyBegun({ blocks, files }: Tape, first: number, index: number): boolean {
  const played: readonly Block[] = blocks.slice(files[first]!.block, files[index]!.block);
  if (played.some(({ kind }) => kind === "samples" || kind === "csw" || kind === "pulses")) return false;
  const sizes: number[] = played.flatMap((block) =>
    block.kind === "data" || block.kind === "symbols" ? block.data.length : [],
  );
  const named: number = files.slice(first, index).filter(({ header }) => header).length;
  return sizes.length > 2 * named && sizes.reduce((total, size) => total + size) < SMALLEST_GAME;
}

/** On a disk a file's neighbours are there by chance, so a program has only the data that it names. */
function chainOnDisk({ files }: Tape, first: number): TapeFile[] {
  const { type, data } = files[first]!;
  const text: string = type === "program" ? toBinaryString(data).toLowerCase() : "";
  const isNamed = ({ type, name }: TapeFile): boolean =>
    type !== "program" && ['"', "."].some((end) => text.includes(`"${name.toLowerCase()}${end}`));
  const end: number = files.findIndex((file, index) => index > first && !isNamed(file));
  return files.slice(first, end < 0 ? undefined : end);
}

/** A file, and those straight after it that it could load. */
export function chainFrom(tape: Tape, first: number): TapeFile[] {
  if (isFromDisk(tape)) return chainOnDisk(tape, first);
  const files: TapeFile[] = [];
  let requests: Request[] = [];
  /** The types that a LOAD has taken. One in a loop, or one that asks for a name, may take any number of them. */
  const repeated: Set<TapeFile["type"]> = new Set();
  let runsCode: boolean = false;
  let loader: BasicClues | undefined;
  for (let index = first; index < tape.files.length; index++) {
    const file: TapeFile = tape.files[index]!;
    const clues: BasicClues | undefined = file.type === "program" ? basicClues(file) : undefined;
    const taker: number = takerOf(file, requests);
    const isData: boolean = !clues?.isBasic && (runsCode || repeated.has(file.type));
    if (index > first && file.capture) break;
    if (index > first && taker < 0 && !isData) {
      if (clues && loader && isPassedOver(tape, index, loader, requests)) {
        files.push(file);
        continue;
      }
      // Machine code may load the next stage of a protection under a program's header.
      if (!(loader?.hasCodeInLine && clues?.hasCodeInLine && hasOnlyBegun(tape, first, index))) break;
    }
    if (taker >= 0) requests.splice(taker, 1);
    if (taker >= 0 && !clues) repeated.add(file.type);
    files.push(file);
    if (clues?.isBasic) {
      // LOAD has replaced the program before it, and with it the LOADs that it had not come to.
      requests = [...clues.requests];
      runsCode ||= clues.opaque;
      loader = clues;
    }
    // CODE that is loaded first can start itself, and what has no header can only be for such code.
    runsCode ||= index === first && !clues?.isBasic && tape.files[index + 1]?.type === "headerless";
    // Nothing can be read of some loaders, but a program that starts itself must do something.
    runsCode ||= index === first && clues?.opaque === true && file.autostart !== undefined;
  }
  return files;
}

/** A tape's titles, in order, by what its programs say that they load. Each file is in exactly one. */
export function findTitles(tape: Tape): Title[] {
  checkTapeArgument("findTitles", tape);
  const titles: Title[] = [];
  for (let first = 0; first < tape.files.length; first += titles.at(-1)!.files.length) {
    titles.push({ name: tape.files[first]!.name, files: chainFrom(tape, first).map((_, step) => first + step) });
  }
  return titles;
}
