import { CODE, type Dialect, loadRoms, romFacts, SYSVAR, TOKEN } from "../../basic-rom/index.ts";
import { joinBytes } from "../../bytes.ts";
import { Board, type BoardState, loadCore } from "../../ula/index.ts";

/** What the ROM made of a line. */
export interface Scan {
  /** The line with the hidden numbers that the ROM put in, up to any error. */
  readonly bytes: Uint8Array;
  /** The value of ERR_NR, and the index into `bytes` where the ROM would show its question mark. */
  readonly error?: { readonly errNr: number; readonly at: number };
}

/** LINE-SCAN, which checks the line that has just been typed. The 128K's editor has one of its own. */
const LINE_SCAN: Readonly<Record<Dialect, number>> = { "48": 0x1b17, "128": 0x17af, ts2068: 0x1a27 };
/** On a 128K, errors return to this routine in RAM. It pages the editor's ROM in, and jumps to where SYNRET says. */
const ONERR = 0x5b1d;
const SYNRET = 0x5b8b;
/** The 128K ROM's copy of port 7FFD. */
const BANKM = 0x5b5c;

const NO_ERROR = 0xff;
const OUT_OF_MEMORY = 0x03;
const END_MARKER = 0x80;
/** Near where each ROM keeps it. The TS2068's has to stay in the part of memory that is never paged. */
const STACK_TOP: Readonly<Record<Dialect, number>> = { "48": 0xff50, "128": 0xff50, ts2068: 0x61fc };
const LINE_LIMIT = 0xfe50;
/** Any line number will do; the space keeps digits at the start of the line apart from it. */
const LINE_NUMBER = [0x31, CODE.space];
/** A DEF FN's slots are left holding whatever followed them, which on a fresh machine ends in zeros. */
const BLANK = new Uint8Array(16);
const MOST_BOOT_FRAMES = 500;

/**
 * Several times what a line can need, so that a ROM that takes longer has crashed. The time goes on numbers and DEF FN
 * parameters: each is worked out by the calculator, and moves the rest of the line up.
 */
function mostFrames(typed: Uint8Array): number {
  const slowBytes = typed.filter((byte) => (byte >= 0x2c && byte <= 0x39) || byte === TOKEN.BIN).length;
  return 20 + typed.length / 10 + slowBytes * (4 + typed.length / 1000);
}

/** A booted machine that nobody sees, on which lines are entered straight into the ROM's syntax check. */
export class ScratchRom {
  private readonly booted: BoardState;
  private readonly home: number;
  private readonly editLine: number;

  private constructor(
    private readonly board: Board,
    private readonly dialect: Dialect,
  ) {
    const { rom, address } = romFacts(dialect).keyWait[0]!;
    board.addStop(board.romLocation(rom, address));
    this.home = address;
    if (!this.runHome(MOST_BOOT_FRAMES)) throw new Error(`The ${dialect} ROM did not boot.`);
    this.editLine = board.peekWord(SYSVAR.E_LINE);
    if (dialect === "128") {
      // The editor waits with its own bank at the top of memory. The check runs with BASIC's, as an error assumes.
      board.poke(BANKM, 0);
      board.restore({ ...board.capture(), ports: { ...board.latches, p7ffd: 0 } });
    }
    this.booted = board.capture();
  }

  static async create(dialect: Dialect): Promise<ScratchRom> {
    const [roms] = await Promise.all([loadRoms(dialect), loadCore(dialect)]);
    return new ScratchRom(new Board(dialect, roms, { translate: false }), dialect);
  }

  /** @param typed a line without its number or its ENTER */
  scan(typed: Uint8Array): Scan {
    const { board, editLine } = this;
    const start = editLine + LINE_NUMBER.length;
    const end = start + typed.length + 2;
    const tooLong: Scan = { bytes: typed, error: { errNr: OUT_OF_MEMORY, at: 0 } };
    if (end > LINE_LIMIT) return tooLong;

    board.write(editLine, joinBytes([LINE_NUMBER, typed, [CODE.enter, END_MARKER], BLANK]));
    for (const pointer of [SYSVAR.WORKSP, SYSVAR.STKBOT, SYSVAR.STKEND]) this.pokeWord(pointer, end);
    this.pokeWord(SYSVAR.K_CUR, end - 2);
    this.pokeWord(SYSVAR.X_PTR, 0);
    const stack = STACK_TOP[this.dialect];
    this.pokeWord(SYSVAR.ERR_SP, stack);
    this.pokeWord(stack, this.dialect === "128" ? ONERR : this.home);
    if (this.dialect === "128") this.pokeWord(SYNRET, this.home);
    Object.assign(board.cpu, { sp: stack, pc: LINE_SCAN[this.dialect], iff1: false, iff2: false });
    // Brackets nested deeply enough overrun the stack, and then the ROM crashes.
    const hasReturned = this.runHome(mostFrames(typed)) && board.cpu.sp === stack + 2;
    const scan = hasReturned ? this.result(start) : tooLong;
    // An error can leave another ROM paged in.
    if (scan.error) board.restore(this.booted);
    return scan;
  }

  private result(start: number): Scan {
    const { board } = this;
    const bytes = board.read(start, board.peekWord(SYSVAR.WORKSP) - 2 - start);
    const errNr = board.peek(SYSVAR.ERR_NR);
    return errNr === NO_ERROR ? { bytes } : { bytes, error: { errNr, at: board.peekWord(SYSVAR.X_PTR) - start } };
  }

  private pokeWord(address: number, value: number): void {
    this.board.poke(address, value & 0xff);
    this.board.poke(address + 1, value >> 8);
  }

  private runHome(limit: number): boolean {
    for (let frames = 0; frames < limit; frames++) if (this.board.run() === "stop") return true;
    return false;
  }
}
