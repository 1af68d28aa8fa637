import { badArgument, checkWhole } from "../../arguments.ts";
import type { Input, Machine } from "../../machine/index.ts";
import { frameTStates, type Picture } from "../../ula/index.ts";
import { type Breakpoint, watchFor } from "../stops/breakpoints.ts";
import { changesState, checkMachine, rerun, resets, timeOf, together } from "../time.ts";
import { type LoggedInput, Past, stateOf } from "./past.ts";
import { HistoryReplayer } from "./replayer.ts";

const MOST_BYTES = 64_000_000;
const SECONDS_KEPT = 11 * 60;
const FRAMES_PER_KEYFRAME = 50;
/** No instruction takes this long, however contended. */
const LONGEST_INSTRUCTION = 128;
/** How far back `stepBackTo` looks. */
const KEYFRAMES_TO_SEARCH = 60;

/** The machine has been taken into the past, and has not run since. What came after is still known. */
interface Visit {
  readonly time: number;
  readonly end: number;
  /** What has been done to it there. These join the log when it runs on. */
  readonly inputs: LoggedInput[];
}

/**
 * Keeps the last eleven minutes of a machine, in at most 64 MB, and takes it back to any instruction in them.
 * When it runs on from there, the old future is forgotten. What was saved to the user's own tape stays saved.
 */
export class History {
  readonly #machine: Machine;
  readonly #frameLength: number;
  readonly #past: Past = new Past();
  readonly #replayer: HistoryReplayer;
  readonly #detach: () => void;
  #visit: Visit | undefined;
  #framesToKeyframe: number = 0;
  /** The next "restore" is a reset or our own doing, and no break in the story. */
  #expectsRestore: boolean = false;
  #scratch: Machine | undefined;

  constructor(machine: Machine) {
    this.#machine = checkMachine("History", machine);
    this.#frameLength = frameTStates(machine.model);
    this.#replayer = new HistoryReplayer(machine, this.#past);
    this.#begin();
    this.#detach = together([
      machine.on("frame", () => this.#frameEnded()),
      machine.on("input", (input) => this.#log(input)),
      machine.on("restore", () => {
        if (!this.#expectsRestore) this.#begin();
        this.#expectsRestore = false;
      }),
    ]);
  }

  /** The earliest frame that can be reached. */
  get firstFrame(): number {
    return this.#frameAt(this.#start);
  }

  /** The latest one. It is ahead of the machine from a rewind until the machine runs on. */
  get lastFrame(): number {
    return this.#frameAt(this.#end);
  }

  /** An upper estimate of the memory in use. */
  get bytes(): number {
    return this.#past.bytes;
  }

  /** The frames in which a key was pressed, or text was given to the typist. */
  keyPresses(): number[] {
    const isKey = ({ input }: LoggedInput): boolean =>
      input.kind === "key-down" ? !input.repeat : input.kind === "type" || input.kind === "press";
    return this.#past.inputs.filter(isKey).map(({ time }) => this.#frameAt(time));
  }

  /** The screen at about that frame. The machine is not disturbed, and the next call reuses the pixels. */
  preview(frame: number): Picture {
    this.#scratch ??= this.#machine.clone();
    this.#scratch.board.restore(stateOf(this.#past.keyframeAt((frame + 1) * this.#frameLength)).board);
    return this.#scratch.screen.picture();
  }

  /** Goes to the start of a frame, before any key that was pressed then; or as near to it as can be reached. */
  seek(frame: number): void {
    if (typeof frame !== "number" || Number.isNaN(frame)) throw badArgument("The frame of seek", "a number", frame);
    const time = Math.floor(frame) * this.#frameLength;
    this.#travel((end) => {
      if (time >= end) this.#goTo(end);
      else {
        // A keyframe is taken when the instruction that straddles the start of its frame is done.
        this.#replayer.restoreKeyframe(time + LONGEST_INSTRUCTION);
        this.#replayer.runTo(time);
      }
    });
  }

  /** Undoes so many calls of `Machine.step`. False if the past ran out first. */
  stepBack(count: number = 1): boolean {
    checkWhole("The count of stepBack", count, 0);
    const now = timeOf(this.#machine);
    let times: number[] = [];
    this.#travel(() => {
      for (
        let reach = count * LONGEST_INSTRUCTION, from = now;
        times.length < count && from > this.#start;
        reach *= 2
      ) {
        from = now - reach;
        times = [];
        for (this.#goTo(from); timeOf(this.#machine) < now; this.#step()) times.push(timeOf(this.#machine));
      }
      this.#goTo(times[Math.max(0, times.length - count)] ?? now);
    });
    return times.length >= count;
  }

  /** Goes back to the last time that a breakpoint would have been hit. False if that was not in the last minute. */
  stepBackTo(breakpoint: Breakpoint): boolean {
    const machine = this.#machine;
    const now = timeOf(machine);
    let found: number | undefined;
    this.#travel(() => {
      const starts = this.#past.keyframes.map(({ time }) => time).filter((time) => time < now);
      const remove = watchFor(machine, breakpoint, () => {
        if (timeOf(machine) < now) found = timeOf(machine);
      });
      try {
        let end = now;
        for (const start of starts.slice(-KEYFRAMES_TO_SEARCH).reverse()) {
          this.#replayer.restoreKeyframe(start);
          this.#replayer.runTo(end);
          if (found !== undefined) break;
          end = start;
        }
      } finally {
        remove();
      }
      this.#goTo(found ?? now);
    });
    return found !== undefined;
  }

  /** As `Machine.step`, but while it is in the past the keys go down and up as they did the first time. */
  stepForward(count: number = 1): void {
    const machine = this.#machine;
    const now = timeOf(machine);
    let left = checkWhole("The count of stepForward", count, 0);
    this.#settle();
    if (now < this.#end) {
      this.#travel((end) => {
        for (this.#goTo(now); left > 0 && timeOf(machine) < end; left--) this.#step();
      });
    }
    for (; left > 0; left--) for (const time = timeOf(machine); timeOf(machine) === time; ) machine.step();
  }

  /** Stops keeping the past. */
  dispose(): void {
    this.#detach();
  }

  get #start(): number {
    return this.#past.keyframes[0]!.time;
  }

  get #end(): number {
    const now = timeOf(this.#machine);
    return this.#visit?.time === now ? this.#visit.end : now;
  }

  #frameAt(time: number): number {
    return Math.floor(time / this.#frameLength);
  }

  #begin(): void {
    this.#visit = undefined;
    this.#past.cut(-Infinity, this.#past.firstInput);
    this.#past.addKeyframe(this.#machine);
    // That one may be from the middle of a frame, so a true one follows at once.
    this.#framesToKeyframe = 1;
  }

  #frameEnded(): void {
    if (this.#visit) this.#leaveVisit(this.#visit);
    this.#expectsRestore = false;
    if (--this.#framesToKeyframe > 0) return;
    const now = timeOf(this.#machine);
    const { clockHz } = this.#machine.model;
    this.#framesToKeyframe = FRAMES_PER_KEYFRAME;
    this.#past.addKeyframe(this.#machine);
    this.#past.prune(now - SECONDS_KEPT * clockHz, MOST_BYTES);
  }

  #log(input: Input): void {
    const logged = { time: timeOf(this.#machine), input };
    if (resets(input)) this.#expectsRestore = true;
    this.#settle();
    if (this.#visit && changesState(input)) this.#leaveVisit(this.#visit);
    if (this.#visit) this.#visit.inputs.push(logged);
    else this.#past.addInput(logged);
  }

  /** Notices if the machine has run on from where it was put. */
  #settle(): void {
    if (this.#visit && this.#visit.time !== timeOf(this.#machine)) this.#leaveVisit(this.#visit);
  }

  #leaveVisit({ time, inputs }: Visit): void {
    this.#visit = undefined;
    this.#past.cut(time, this.#replayer.nextInput);
    for (const logged of inputs) this.#past.addInput(logged);
  }

  #travel(work: (end: number) => void): void {
    const machine = this.#machine;
    const { ownTape } = machine.deck;
    this.#settle();
    const end = this.#end;
    rerun(machine, () => {
      try {
        work(end);
      } finally {
        this.#visit = { time: timeOf(machine), end, inputs: [] };
        this.#expectsRestore = true;
      }
    });
    if (machine.deck.ownTape !== ownTape) machine.deck.ownTape = ownTape;
  }

  #goTo(time: number): void {
    this.#replayer.restoreKeyframe(time);
    this.#replayer.runTo(time);
    this.#replayer.catchUp();
  }

  #step(): void {
    this.#replayer.runTo(timeOf(this.#machine) + 1);
    this.#replayer.catchUp();
  }
}
