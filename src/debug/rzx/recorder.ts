import { JszxError } from "../../errors.ts";
import type { Machine } from "../../machine/index.ts";
import { writeSnapshot } from "../../snapshot/index.ts";
import { type BoardStop, frameTStates } from "../../ula/index.ts";
import { changesState, checkMachine, isInInterruptWindow, isRerunning, timeOf, together } from "../time.ts";
import { RzxWriter } from "./write.ts";

/**
 * Records a run as RZX: a snapshot, and then what each IN read. Whatever changes the machine in another way, such
 * as an instant load, a POKE or a rewind, is followed by a new snapshot. So the file needs no tape to play.
 */
export class RzxRecorder {
  #machine: Machine;
  readonly #writer: RzxWriter;
  #detach: () => void;
  #fetches: number = 0;
  #reads: number[] = [];
  /** Nothing has run since a frame of the recording ended, which is where a player offers an interrupt. */
  #isAtBoundary: boolean = false;
  #needsSnapshot: boolean = false;
  #isRecording: boolean = false;

  constructor(machine: Machine) {
    this.#machine = checkMachine("RzxRecorder", machine);
    this.#writer = new RzxWriter(this.#szx(), machine.board.tstate);
    this.#detach = this.#attach();
  }

  /** How many have been recorded. */
  get frames(): number {
    return this.#writer.frames;
  }

  /** Goes on with another machine, which must be of the same model. */
  moveTo(machine: Machine): void {
    if (machine.model !== this.#machine.model) throw new JszxError("A recording cannot change to another model.");
    this.#detach();
    this.#machine = machine;
    this.#needsSnapshot = true;
    this.#detach = this.#attach();
  }

  /** The file as far as the last whole frame, for a host to keep in case it is closed. Recording goes on. */
  soFar(): Uint8Array {
    return this.#writer.file();
  }

  /** Stops, and gives the file. */
  finish(): Uint8Array {
    this.#detach();
    if (this.#needsSnapshot) this.#addSnapshot();
    else if (!this.#isAtBoundary) this.#endFrame();
    return this.#writer.file();
  }

  #attach(): () => void {
    const machine = this.#machine;
    const changed = (): void => {
      this.#needsSnapshot = true;
    };
    const read = (_port: number, value: number): number => {
      if (this.#isRecording) this.#reads.push(value);
      return value;
    };
    return together([
      machine.intercept((run, until) => this.#drive(run, until)),
      machine.board.hookPorts({ read }),
      machine.on("input", (input) => changesState(input) && changed()),
      machine.on("bypass", changed),
      machine.on("loaded", changed),
      machine.on("restore", changed),
    ]);
  }

  #szx(): Uint8Array {
    return writeSnapshot(this.#machine.board.capture(), "szx");
  }

  #addSnapshot(): void {
    if (!this.#isAtBoundary && this.#fetches > 0) this.#endFrame();
    this.#writer.addSnapshot(this.#szx(), this.#machine.board.tstate);
    this.#isAtBoundary = this.#writer.frames > 0;
    this.#needsSnapshot = false;
  }

  #endFrame(): void {
    this.#writer.addFrame(this.#fetches, this.#reads);
    this.#fetches = 0;
    this.#reads = [];
    this.#isAtBoundary = true;
  }

  #drive(run: (until?: number) => BoardStop, until: number = frameTStates(this.#machine.model)): BoardStop {
    const machine = this.#machine;
    const { board } = machine;
    if (isRerunning(machine)) return run(until);
    if (this.#needsSnapshot) {
      // Players offer an interrupt after a snapshot. Where that would be wrong, the rest of the frame is left out.
      if (board.cpu.iff1 && !isInInterruptWindow(machine) && this.#writer.frames > 0) return run(until);
      this.#addSnapshot();
    }
    for (;;) {
      const isInWindow = isInInterruptWindow(machine);
      const [time, fetches] = [timeOf(machine), board.fetches];
      this.#isRecording = true;
      const end = run(isInWindow ? Math.min(until, board.tstate + 1) : until);
      this.#isRecording = false;
      const fetched = (board.fetches - fetches) >>> 0;
      const hasRun = timeOf(machine) !== time;
      // An interrupt that EI put off, or that came twice, needs a frame to end before it.
      if (isInWindow && hasRun && fetched === 0 && !this.#isAtBoundary) this.#endFrame();
      if (hasRun) this.#isAtBoundary = false;
      this.#fetches += fetched;
      if (end === "frame") this.#endFrame();
      if (end !== "limit" || board.tstate >= until || !hasRun) return end;
    }
  }
}
