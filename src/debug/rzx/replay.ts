import { checkBytes } from "../../arguments.ts";
import { JszxError } from "../../errors.ts";
import type { Machine, MachineOptions } from "../../machine/index.ts";
import { writeSnapshot } from "../../snapshot/index.ts";
import { Spectrum } from "../../spectrum/index.ts";
import { type BoardState, type BoardStop, frameTStates, MODELS } from "../../ula/index.ts";
import { isInInterruptWindow, isRerunning, timeOf } from "../time.ts";
import { type Cursor, cursors } from "./cursor.ts";
import { OUR_NAME } from "./layout.ts";
import { type Rzx, readRzx } from "./read.ts";

const SHORTEST_FETCH = 4;
/** By the specification, a frame of no more fetches than this only marks an interrupt that came late, or twice. */
const SHORT_FRAME = 4;
/** A replay that has got to this frame is likely to be played to its end. */
const UNDER_WAY = 300;

/** An RZX recording that is playing on a machine. Whoever runs the machine plays it, and it pauses at the end. */
export class Replay {
  readonly #rzx: Rzx;
  readonly #cursor: Cursor = { frame: 0, fetches: 0, reads: 0, mayInterrupt: false, isOverdue: false };
  #length: number;
  #machine: Machine | undefined;
  #unhook: (() => void) | undefined;

  /** Throws a JszxError if the file cannot be played. */
  constructor(file: Uint8Array) {
    this.#rzx = readRzx(checkBytes("The file of Replay", file));
    this.#length = this.#rzx.fetches.length;
  }

  /** The emulator that made it. */
  get creator(): string {
    return this.#rzx.creator;
  }

  /** How many frames it has, and how many have been played. */
  get frames(): number {
    return this.#length;
  }

  get played(): number {
    return this.#cursor.frame;
  }

  get ended(): boolean {
    return this.#cursor.frame >= this.#length;
  }

  /** The machine that it starts from, as an SZX file. */
  snapshot(): Uint8Array {
    return writeSnapshot(this.#firstState(), "szx");
  }

  /** Makes a machine of the right model, and starts on that. */
  async open(options: MachineOptions = {}): Promise<Spectrum> {
    const spectrum = await Spectrum.open(this.snapshot(), { ...options, fileName: "recording.szx" });
    this.start(spectrum.machine);
    return spectrum;
  }

  /** Puts a machine into the first state, and takes over its ports and interrupts. This can be done once. */
  start(machine: Machine): void {
    if (this.#machine || cursors.has(machine)) throw new JszxError("A replay needs a machine of its own.");
    const board = this.#firstState();
    this.#machine = machine;
    cursors.set(machine, this.#cursor);
    machine.restore({ ...machine.capture(), board });
    // The deck must not act on these, since the recording has what they led to.
    const { rom, loadWaiting, saveBegun } = machine.rom.tape;
    const tapeTraps = [loadWaiting, saveBegun].map((address) => machine.board.romLocation(rom, address));
    // It stays in place after the end, in case time is turned back.
    machine.intercept((run, until = frameTStates(machine.model)) => {
      this.#hookPorts(machine);
      if (this.ended) return run(until);
      for (;;) {
        const { tstate } = machine.board;
        const end = this.#play(machine, run, until);
        if (end === "stop" && tapeTraps.includes(machine.board.locate(machine.board.cpu.pc))) continue;
        if (this.ended && !isRerunning(machine)) machine.pause();
        // If the clock has been put back, `until` no longer means what the caller meant by it.
        const hasTime = machine.board.tstate >= tstate && machine.board.tstate < until;
        if (end !== "limit" || this.ended || !hasTime) return end;
      }
    });
  }

  /** Ends it with the present frame, and leaves the machine to the user. */
  stop(): void {
    this.#length = Math.min(this.#length, this.#cursor.frame + 1);
  }

  #firstState(): BoardState {
    const state = this.#rzx.snapshots.get(0)!();
    if (this.creator !== OUR_NAME) state.tstate = this.#rzx.tstate % frameTStates(MODELS[state.model]);
    return state;
  }

  #hookPorts({ board }: Machine): void {
    if (this.ended) {
      this.#unhook?.();
      this.#unhook = undefined;
      return;
    }
    const [cursor, { data, readsAt }] = [this.#cursor, this.#rzx];
    this.#unhook ??= board.hookPorts({ read: () => data[readsAt[cursor.frame]! + cursor.reads++] ?? 0xff });
  }

  /** Runs as far as cannot overshoot the frame's count of fetches, and turns to the next frame if that is met. */
  #play(machine: Machine, run: (until?: number) => BoardStop, until: number): BoardStop {
    const { board } = machine;
    const cursor = this.#cursor;
    const wanted = this.#rzx.fetches[cursor.frame]!;
    const isInWindow = isInInterruptWindow(machine);
    const takesInterrupt = isInWindow && cursor.mayInterrupt && board.cpu.iff1 && !board.cpu.interruptBlocked;
    let end: BoardStop = "limit";
    if (cursor.fetches < wanted || (takesInterrupt && cursor.frame < this.#length - 1)) {
      const [time, fetches, wasBlocked] = [timeOf(machine), board.fetches, board.cpu.interruptBlocked];
      // Only the recording says when there is an interrupt, so the ULA's own is held off as EI would hold it.
      if (isInWindow && !cursor.mayInterrupt) board.cpu.interruptBlocked = true;
      end = run(Math.min(until, board.tstate + 1 + (isInWindow ? 0 : SHORTEST_FETCH * (wanted - cursor.fetches - 1))));
      if (timeOf(machine) === time) board.cpu.interruptBlocked = wasBlocked;
      else cursor.mayInterrupt = false;
      cursor.fetches += (board.fetches - fetches) >>> 0;
      cursor.isOverdue ||= end === "frame";
    }
    const isDone = cursor.fetches >= wanted && (end === "limit" || end === "frame");
    const recorded = this.#rzx.readCounts[cursor.frame]!;
    if (cursor.reads > recorded || (isDone && cursor.reads < recorded)) {
      const reads = cursor.reads > recorded ? "more" : cursor.reads;
      this.#fail(`its count of port reads there is ${recorded}, and the program made ${reads}`, cursor.frame);
    }
    return isDone && this.#turn(machine, run) ? "frame" : end;
  }

  /** Begins the next frame of the recording. True if that has ended one of the ULA's. */
  #turn(machine: Machine, run: (until?: number) => BoardStop): boolean {
    const { board } = machine;
    const cursor = this.#cursor;
    const frameLength = frameTStates(board.model);
    const wasOverdue = cursor.isOverdue && board.tstate < frameLength / 2;
    // A breakpoint on the last instruction of a frame leaves the frame still to be ended.
    let hasEnded = board.tstate >= frameLength && run() === "frame";
    Object.assign(cursor, { frame: cursor.frame + 1, fetches: 0, reads: 0, mayInterrupt: true, isOverdue: false });
    if (this.ended) return hasEnded;
    if (cursor.frame === UNDER_WAY) board.expectFrames(this.#length - UNDER_WAY);

    const state = this.#rzx.snapshots.get(cursor.frame)?.();
    if (state) return this.#restore(machine, state) || hasEnded;
    if (!isInInterruptWindow(machine)) {
      // The emulator that made it kept different time.
      if (wasOverdue) board.tstate = 0;
      else board.endFrame();
      hasEnded ||= !wasOverdue;
    }
    // Some emulators put an interrupt off after EI by ending the frame later, and so take it here in spite of one.
    const isStrict = this.creator === OUR_NAME || this.creator === "Fuse";
    if (!isStrict && this.#rzx.fetches[cursor.frame]! > SHORT_FRAME) board.cpu.interruptBlocked = false;
    return hasEnded;
  }

  #restore(machine: Machine, state: BoardState): boolean {
    const { board } = machine;
    if (state.model !== board.model.id) this.#fail("it changes to another model there", this.#cursor.frame);
    const { frame, tstate } = board;
    const next = { ...state };
    if (this.creator !== OUR_NAME) {
      // Other emulators take their snapshots between frames, and keep no count of those.
      if (next.tstate >= board.model.interruptLength) next.tstate = 0;
      next.frame = frame + (tstate > frameTStates(board.model) / 2 ? 1 : 0);
    }
    const goesBack = this.creator === OUR_NAME && (next.frame - frame || next.tstate - tstate) < 0;
    // Where the recording was rewound, `History` must hear of it and begin again.
    if (goesBack) machine.restore({ ...machine.capture(), board: next });
    else board.restore(next);
    return next.frame > frame;
  }

  #fail(why: string, frame: number): never {
    const total = this.#rzx.fetches.length;
    this.#length = frame;
    throw new JszxError(`The replay went out of step at frame ${frame + 1} of ${total}: ${why}.`);
  }
}
