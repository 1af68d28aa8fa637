import { CODE, romFacts, SYSVAR, TOKEN } from "../../basic-rom/index.ts";
import { type Board, frameTStates, KEY_ROWS } from "../../ula/index.ts";
import { type Chord, isSameChord, isShift, keyingOf } from "./layout.ts";
import { hasCode } from "./listener.ts";
import type { ReadTally } from "./state.ts";

export interface TypistParts {
  readonly board: Board;
  readonly roms: readonly Uint8Array[];
  /** Runs the handler before the instruction at a location. Returns a function that removes it. */
  trap(location: number, handler: () => void): () => void;
}

/** A BASIC program is about to look at the keyboard, with INKEY$, IN or PEEK. */
export interface Poll {
  /** Tells this place in the program from the others. */
  readonly place: number;
  /**
   * - `value`: it keeps what it reads, or compares it with one key.
   * - `any-key`: it only asks whether a key is down, so it will probably ask again which.
   * - `release`: it goes round until no key is down.
   */
  readonly kind: "value" | "any-key" | "release" | "port" | "last-key";
  /** False if this place cannot be looking for that key. */
  wants(chord: Chord): boolean;
}

export interface PollHandlers {
  poll(poll: Poll): void;
  /** The ROM's keyboard routine is about to scan. */
  scan(): void;
  breakTest(): void;
  /** The ROM is about to save or load a block. */
  tape(): void;
  /** The keys that are down. */
  keys(): Chord;
}

const ANY = -1;

/** Routines are found by their code, so that one list serves every model's ROMs and a user's own. */
const SIGNATURES = {
  keyScan: [0x2e, 0x2f, 0x11, 0xff, 0xff, 0x01, 0xfe, 0xfe],
  breakTest: [0x3e, 0x7f, 0xdb, 0xfe, 0x1f, 0xd8],
  /** The functions IN and PEEK, which come together. Each first calls for its argument in BC. */
  inAndPeek: [0xed, 0x78, 0x18, 0x04, 0xcd, ANY, ANY, 0x0a],
} as const;
const PEEK_OFFSET = 7;
const KEY_SCAN_LENGTH = 0x20;
const BREAK_TEST_LENGTH = 0x0a;
/** Longer than an interrupt, and shorter than any loop in BASIC. */
const SAME_VISIT_TSTATES = 3000;

function isAt(rom: Uint8Array, at: number, signature: readonly number[]): boolean {
  return signature.every((byte, index) => byte === ANY || rom[at + index] === byte);
}

function locationsOf({ board, roms }: TypistParts, signature: readonly number[]): number[] {
  return roms.flatMap((rom, number) => {
    const found: number[] = [];
    for (let at = rom.indexOf(signature[0]!); at >= 0; at = rom.indexOf(signature[0]!, at + 1)) {
      if (isAt(rom, at, signature)) found.push(board.romLocation(number, at));
    }
    return found;
  });
}

const char = String.fromCharCode;
const COMPARISON = new RegExp(`^ *([=${char(TOKEN["<>"])}]) *"([^"]?)"(?!")(.*)`, "s");
const JUMP = new RegExp(`^ *${char(TOKEN.THEN)} *${char(TOKEN["GO TO"])} *(\\d+) *${char(CODE.number)}`);

/** Reads what follows an INKEY$ to learn what the program wants of it. */
function inkeyPoll(board: Board, place: number): Poll {
  const [, operator, literal, rest] = COMPARISON.exec(char(...board.read(Math.min(place, 0xffe0), 0x20))) ?? [];
  if (literal === "") {
    const isOwnLine = Number(JUMP.exec(rest!)?.[1]) === board.peekWord(SYSVAR.PPC);
    return { place, kind: operator !== "=" && isOwnLine ? "release" : "any-key", wants: () => true };
  }
  // CAPS LOCK may be on, so either case will do.
  const cases = literal ? [literal.toLowerCase(), literal.toUpperCase()] : [];
  const wanted = cases.flatMap((text) => keyingOf(text.charCodeAt(0))?.chords ?? []);
  const wants = (chord: Chord): boolean => wanted.length === 0 || wanted.some((other) => isSameChord(chord, other));
  return { place, kind: "value", wants };
}

function portPoll(place: number, port: number): Poll {
  const keys: Chord = KEY_ROWS.filter((_, row) => !(port & (0x100 << row))).flat();
  const wants = (chord: Chord): boolean => keys.includes(chord.find((key) => !isShift(key)) ?? chord[0]!);
  return { place: port * 0x10000 + place, kind: "port", wants };
}

/** Watches how the running program reads the keyboard. Its traps are set only while there is typing to do. */
export class PollWatch {
  private locations: Record<keyof typeof SIGNATURES, number[]> | undefined;
  private removers: (() => void)[] = [];

  constructor(
    private readonly parts: TypistParts,
    private readonly tally: () => ReadTally,
    private readonly handlers: PollHandlers,
  ) {}

  start(): void {
    if (this.removers.length > 0) return;
    const { board } = this.parts;
    this.locations ??= {
      keyScan: locationsOf(this.parts, SIGNATURES.keyScan),
      breakTest: locationsOf(this.parts, SIGNATURES.breakTest),
      inAndPeek: locationsOf(this.parts, SIGNATURES.inAndPeek),
    };
    for (const location of this.locations.keyScan) this.trap(location, () => this.atKeyScan());
    for (const location of this.locations.breakTest) this.trap(location, () => this.atBreakTest());
    for (const location of this.locations.inAndPeek) {
      this.trap(location, () => this.atIn());
      this.trap(location + PEEK_OFFSET, () => this.atPeek());
    }
    const { tape } = romFacts(board.model.id);
    for (const entry of [tape.start, tape.load]) this.trap(board.romLocation(tape.rom, entry), this.handlers.tape);
    this.trap(board.romLocation(tape.rom, tape.exit), () => {
      this.tally().spoilt = true;
    });
  }

  stop(): void {
    for (const remove of this.removers.splice(0)) remove();
  }

  /** Closes the frame's sum. Did the program read the keyboard's ports for itself? */
  endFrame(tapePlaying: boolean): boolean {
    const { board } = this.parts;
    const tally = this.tally();
    const { tape } = romFacts(board.model.id);
    const { pc } = board.cpu;
    const isLoading = tapePlaying || (board.pagedRom(pc) === tape.rom && pc >= tape.start && pc < tape.end);
    const ownReads = board.ulaReads - tally.explained;
    const readsPorts = ownReads > 0 && !tally.spoilt && !isLoading;
    // A routine that the frame's end has cut in two has some of its reads still to make.
    const isWithin = (starts: number[], length: number): boolean =>
      starts.some((start) => board.locate(pc) > start && board.locate(pc) < start + length);
    const { keyScan, breakTest } = this.locations!;
    const isCut = isWithin(keyScan, KEY_SCAN_LENGTH) || isWithin(breakTest, BREAK_TEST_LENGTH);
    tally.explained = isCut ? Math.max(0, -ownReads) : 0;
    tally.spoilt = isLoading;
    tally.scans = 0;
    return readsPorts;
  }

  private now(): number {
    const { board } = this.parts;
    return board.frame * frameTStates(board.model) + board.tstate;
  }

  private trap(location: number, handler: () => void): void {
    this.removers.push(
      this.parts.trap(location, () => {
        // A state that was captured at a trap comes to it again when it is restored.
        if (this.tally().lastTime === this.now()) return;
        this.tally().lastTime = this.now();
        handler();
      }),
    );
  }

  private report(poll: Poll): void {
    const tally = this.tally();
    // An interrupt between a trap and its instruction returns to the trap.
    if (poll.place === tally.lastPlace && Math.abs(this.now() - tally.lastPlaceTime) < SAME_VISIT_TSTATES) return;
    tally.lastPlace = poll.place;
    tally.lastPlaceTime = this.now();
    this.handlers.poll(poll);
  }

  private atKeyScan(): void {
    const { board } = this.parts;
    const caller = board.peekWord(board.cpu.sp);
    // KEYBOARD goes on with RET NZ; LD HL,KSTATE, and INKEY$ with LD C,0. Any other caller is reading for itself.
    const isKeyboard = hasCode(board, caller, 0xc0, 0x21, 0x00, 0x5c);
    const isInkey = board.pagedRom(caller) !== undefined && hasCode(board, caller, 0x0e, 0x00);
    if (isKeyboard || isInkey) this.tally().explained += KEY_ROWS.length;
    if (isInkey) this.report(inkeyPoll(board, board.peekWord(SYSVAR.CH_ADD)));
    if (!isKeyboard) return;
    this.tally().scans++;
    this.handlers.scan();
  }

  private atBreakTest(): void {
    this.handlers.breakTest();
    // It looks for CAPS SHIFT only if SPACE is down.
    this.tally().explained += this.handlers.keys().includes("SPACE") ? 2 : 1;
  }

  private atIn(): void {
    const { board } = this.parts;
    if (board.cpu.bc & 1) return;
    this.tally().explained++;
    this.report(portPoll(board.peekWord(SYSVAR.CH_ADD), board.cpu.bc));
  }

  private atPeek(): void {
    const { board } = this.parts;
    const address = board.cpu.bc;
    if (address !== SYSVAR.FLAGS && (address < SYSVAR.KSTATE || address > SYSVAR.LAST_K)) return;
    this.report({ place: board.peekWord(SYSVAR.CH_ADD), kind: "last-key", wants: () => true });
  }
}
