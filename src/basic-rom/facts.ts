import { MODELS, type ModelId, type RomId } from "../ula/index.ts";

/** An address in one particular ROM. The other ROMs of the same machine hold unrelated code there. */
export interface RomPlace {
  readonly rom: number;
  readonly address: number;
}

/** The cassette routines. They are the same code in every ROM, so only `rom` and the origin differ. */
export interface TapeRoutines {
  readonly rom: number;
  /** SA-BYTES: the first byte of the routines. */
  readonly start: number;
  /** The byte after LD-EDGE-1: the end of the routines. */
  readonly end: number;
  /** SA-FLAG: A holds the flag, and the shared exit has been pushed. */
  readonly saveBegun: number;
  /** SA-BYTES's final RET. */
  readonly saveReturn: number;
  /** SA/LD-RET, which restores the border, tests BREAK and enables interrupts. */
  readonly exit: number;
  /** LD-BYTES. */
  readonly load: number;
  /** LD-BREAK: the loader comes here before, and between, its attempts to find a pilot tone. */
  readonly loadWaiting: number;
  /** The instruction after the sync pulses, where the first byte is about to be read. */
  readonly loadSynced: number;
  /** LD-BYTES's final RET. */
  readonly loadReturn: number;
  /** The return addresses that show LOAD, VERIFY or MERGE to be reading a header, and their offsets from SP. */
  readonly headerCalls: readonly { readonly offset: number; readonly address: number }[];
}

/** What we know of one model's ROMs. A 128K has two of each place: its own editor's, then 48 BASIC's. */
export interface RomFacts {
  readonly dialect: "48" | "128" | "ts2068";
  /** The ROM with the character set and the interpreter's core. */
  readonly basicRom: number;
  /** The table of messages for reports 0 to R, in `basicRom`. */
  readonly messages: number;
  /** The 128K's table of pointers to its messages for reports a onwards. */
  readonly laterMessages?: RomPlace;
  readonly tape: TapeRoutines;
  /** The loop that waits for a key: for the editor, INPUT, "scroll?" and the 128K's menu. */
  readonly keyWait: readonly RomPlace[];
  /** LINE-RUN: a direct command is about to run. */
  readonly commandRun: readonly RomPlace[];
  /** A statement begins, with PPC and SUBPPC up to date. The syntax check comes here too, with FLAGS bit 7 clear. */
  readonly statement: readonly RomPlace[];
  /** A report has just been printed, and ERR_NR, PPC and SUBPPC still say which. */
  readonly report: readonly RomPlace[];
  /** Where a Beta disk interface would page TR-DOS in. Without one, the CPU runs into the character set. */
  readonly trDos: readonly RomPlace[];
}

const at = (rom: number, address: number): RomPlace => ({ rom, address });

function tapeRoutines(rom: number, start: number, headerRead: number): TapeRoutines {
  return {
    rom,
    start,
    saveBegun: start + 0x0e,
    saveReturn: start + 0x7c,
    exit: start + 0x7d,
    load: start + 0x94,
    loadWaiting: start + 0xa9,
    loadSynced: start + 0xdd,
    loadReturn: start + 0x120,
    end: start + 0x143,
    headerCalls: [{ offset: 2, address: headerRead }],
  };
}

function basic48(rom: number): RomFacts {
  return {
    dialect: "48",
    basicRom: rom,
    messages: 0x1391,
    tape: tapeRoutines(rom, 0x04c2, 0x0771),
    keyWait: [at(rom, 0x15de)],
    commandRun: [at(rom, 0x1b8a)],
    statement: [at(rom, 0x1b2f)],
    report: [at(rom, 0x1365)],
    trDos: [0x3d00, 0x3d03, 0x3d13, 0x3d2f, 0x3d30].map((address) => at(rom, address)),
  };
}

type EditorPlaces = Record<"keyWait" | "commandRun" | "statement" | "report" | "laterMessages", RomPlace>;

function basic128(basicRom: number, editor: EditorPlaces): RomFacts {
  const base = basic48(basicRom);
  return {
    ...base,
    dialect: "128",
    laterMessages: editor.laterMessages,
    keyWait: [editor.keyWait, ...base.keyWait],
    commandRun: [editor.commandRun, ...base.commandRun],
    statement: [editor.statement, ...base.statement],
    report: [editor.report, ...base.report],
  };
}

function plus2a(): RomFacts {
  const facts = basic128(3, {
    keyWait: at(0, 0x1875),
    commandRun: at(1, 0x1048),
    statement: at(1, 0x0fd7),
    report: at(1, 0x2653),
    laterMessages: at(1, 0x2705),
  });
  // +3 BASIC searches for headers with a loop of its own, and reaches LD-BYTES through a paging routine.
  const headerCalls = [...facts.tape.headerCalls, { offset: 4, address: 0x0af3 }];
  return { ...facts, tape: { ...facts.tape, headerCalls } };
}

const FACTS: Readonly<Record<RomId, RomFacts>> = {
  "48": basic48(0),
  tc2048: basic48(0),
  "128": basic128(1, {
    keyWait: at(0, 0x3683),
    commandRun: at(0, 0x1838),
    statement: at(0, 0x17c7),
    report: at(0, 0x03be),
    laterMessages: at(0, 0x046c),
  }),
  plus2: basic128(1, {
    keyWait: at(0, 0x36a9),
    commandRun: at(0, 0x1857),
    statement: at(0, 0x17e6),
    report: at(0, 0x03be),
    laterMessages: at(0, 0x046c),
  }),
  plus2a: plus2a(),
  ts2068: {
    dialect: "ts2068",
    basicRom: 0,
    messages: 0x0f65,
    tape: tapeRoutines(1, 0x0068, 0x04e0),
    keyWait: [at(0, 0x11d9)],
    commandRun: [at(0, 0x1ad8)],
    statement: [at(0, 0x1a4b)],
    report: [at(0, 0x0f35)],
    trDos: [],
  },
};

/** Where the characters from space to © are drawn, in `basicRom`. */
export const CHARACTER_SET = 0x3d00;

export function romFacts(model: ModelId): RomFacts {
  return FACTS[MODELS[model].rom];
}
