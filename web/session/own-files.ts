import { type Block, createTape, type Tape, type TapeFile } from "../../src/index.ts";
import { sameBytes } from "../../src/internal.ts";

const BLANK: Tape = createTape([]);

export function isNamesake(a: TapeFile, b: TapeFile): boolean {
  return a.type === b.type && a.name === b.name;
}

export function isSameFile(a: TapeFile, b: TapeFile): boolean {
  return isNamesake(a, b) && sameBytes(a.data, b.data);
}

/** Some of the files of a tape that SAVE has written, on a tape of their own. */
export function withFiles(tape: Tape, isWanted: (file: TapeFile) => boolean): Tape {
  const blocksOf = (file: TapeFile, index: number): Block[] =>
    isWanted(file) ? tape.blocks.slice(file.block, tape.files[index + 1]?.block) : [];
  return createTape(tape.files.flatMap(blocksOf));
}

/** What a machine can load besides the tape in its deck: the user's own tape, and what a saved machine brought. */
export class OwnFiles {
  /** Whole files only, in the order that they were saved. */
  saved: Tape = BLANK;
  /** Files that came with a saved machine, and that the user's tape lacks. They last as long as that program does. */
  brought: Tape = BLANK;
  /** Both of them, as the deck is given them. */
  forDeck: Tape = BLANK;

  replace(saved: Tape, brought: Tape = BLANK): void {
    const isNew = (file: TapeFile): boolean =>
      (!file.header || file.dataRecord !== undefined) && !saved.files.some((own) => isSameFile(own, file));
    this.saved = saved;
    this.brought = withFiles(brought, isNew);
    // The deck takes the last file of a name, and a program should get the one that it came with.
    this.forDeck = this.brought.blocks.length > 0 ? createTape([...saved.blocks, ...this.brought.blocks]) : saved;
  }

  /** The deck's own value is kept, since giving it another would make it forget which files are fresh. */
  add(blocks: readonly Block[], decks: Tape): void {
    const { files } = createTape(blocks);
    this.saved = createTape([...this.saved.blocks, ...blocks]);
    this.brought = withFiles(this.brought, (old) => !files.some((file) => isNamesake(file, old)));
    this.forDeck = decks;
  }
}
