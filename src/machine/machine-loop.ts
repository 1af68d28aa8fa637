import { type Report, type RomPlace, readReport } from "../basic-rom/index.ts";
import { JszxError } from "../errors.ts";
import { BANK_SIZE, type Board, type BoardStop, type JoystickInput, powerOnState } from "../ula/index.ts";
import { writeRegisters } from "../z80/index.ts";
import { upperMemory } from "./basic-memory.ts";
import { DeckController, type DeckInput } from "./deck/index.ts";
import { Emitter } from "./emitter.ts";
import type { MachineEvents } from "./events.ts";
import type { Input } from "./inputs.ts";
import type { RomSet } from "./roms.ts";
import { programBlocks, Starter } from "./starter.ts";
import { type MachineState, STATE_VERSION } from "./state.ts";
import { type TypingInput, Typist } from "./typing/index.ts";
import type { Wiring } from "./wiring.ts";

/** Why a run ended: the frame did, the T-state came, `pause` was called, or a watched byte was written. */
export type RunEnd = "frame" | "limit" | "paused" | "watch";

/** Stands between the machine and its board: it is asked to run, and runs the board as it sees fit. */
export type Driver = (run: (until?: number) => BoardStop, until?: number) => BoardStop;

const NEEDS_TR_DOS =
  "Unless it has crashed, the program needs TR-DOS, the Beta disk system, which jszx does not have. Try its tape version.";

/** The parts of a machine, and the loop that serves them. `Machine` is its public face. */
export class MachineLoop implements Wiring {
  readonly board: Board;
  readonly romSet: RomSet;
  readonly roms: Wiring["roms"];
  readonly facts: Wiring["facts"];
  readonly tapeRoutines: Wiring["tapeRoutines"];
  readonly deck: DeckController;
  readonly typist: Typist;
  readonly starter: Starter;
  readonly events: Emitter<MachineEvents> = new Emitter();
  report: Report | undefined;
  pauseWanted: boolean = false;
  readonly #traps: Emitter<Record<number, []>> = new Emitter();
  #joysticks: MachineState["joysticks"] = [[], []];
  #drivers: readonly Driver[] = [];
  #drive: ((until?: number) => BoardStop) | undefined;
  #isQuiet: boolean = false;

  constructor(board: Board, romSet: RomSet) {
    this.board = board;
    this.romSet = romSet;
    this.roms = romSet.images;
    this.facts = romSet.facts;
    this.tapeRoutines = romSet.hasTapeRoutines ? romSet.facts.tape : undefined;
    this.deck = new DeckController(this);
    this.typist = new Typist({ board, roms: this.roms, trap: (location, handler) => this.trap(location, handler) });
    this.starter = new Starter(this, this.deck, this.typist);
    this.trapAll(this.facts.report, () => this.#reported());
    this.trapAll(this.facts.trDos, () => this.emit("note", NEEDS_TR_DOS));
    this.trapAll(this.facts.commandRun, () => {
      this.report = undefined;
      this.starter.commandRuns();
    });
  }

  trap(location: number, handler: () => void): () => void {
    const remove = this.#traps.on(location, handler);
    this.board.addStop(location);
    return (): void => {
      if (remove()) this.board.removeStop(location);
    };
  }

  trapAll(places: readonly RomPlace[], handler: () => void): () => void {
    const removers = places.map(({ rom, address }) => this.trap(this.board.romLocation(rom, address), handler));
    return (): void => {
      for (const remove of removers) remove();
    };
  }

  emit<Name extends keyof MachineEvents>(name: Name, ...values: MachineEvents[Name]): void {
    if (!this.#isQuiet) this.events.emit(name, ...values);
  }

  intercept(driver: Driver): () => void {
    this.#setDrivers([...this.#drivers, driver]);
    return (): void => this.#setDrivers(this.#drivers.filter((other) => other !== driver));
  }

  quietly(work: () => void): void {
    const wasQuiet = this.#isQuiet;
    this.#isQuiet = true;
    try {
      work();
    } finally {
      this.#isQuiet = wasQuiet;
      this.emit("restore");
    }
  }

  run(until?: number): RunEnd {
    const { board } = this;
    this.pauseWanted = false;
    for (;;) {
      const end = this.#drive ? this.#drive(until) : board.run(until);
      if (end === "frame") this.#frameEnded();
      if (end !== "stop") return end;
      this.#traps.emit(board.locate(board.cpu.pc));
      if (this.pauseWanted) return "paused";
    }
  }

  apply(input: Input): void {
    const { board } = this;
    switch (input.kind) {
      case "joystick":
        this.#setJoysticks(input.stick ? [this.#joysticks[0], input.inputs] : [input.inputs, this.#joysticks[1]]);
        break;
      case "kempston":
        board.kempston = input.attached;
        break;
      case "attach":
        board.devices.choose(input.device, input.attached === "auto" ? undefined : input.attached);
        this.#passOnAnnouncements();
        break;
      case "device":
        board.devices.input(input.device, input.input);
        this.#passOnAnnouncements();
        break;
      case "poke":
        if (input.bank === undefined) board.write(input.address, input.bytes);
        else this.#pokeBank(input.bank, input.address, input.bytes);
        break;
      case "registers":
        writeRegisters(board.cpu, input.values);
        break;
      case "reset":
        this.#reset(input.usr0);
        break;
      case "load":
        this.#reset(input.usr0);
        this.starter.load(input.file);
        break;
      case "load-program": {
        const blocks = programBlocks(input.program);
        const kept = input.program.keepMemory ? upperMemory(board, input.program.bytes.length) : undefined;
        this.#reset();
        this.starter.loadProgram(blocks, kept);
        break;
      }
      default:
        if (input.kind.startsWith("deck-")) this.deck.apply(input as DeckInput);
        else this.typist.apply(input as TypingInput);
        // A report stays on the screen only until the next key.
        if (input.kind === "type" || input.kind === "press" || input.kind === "key-down") this.report = undefined;
    }
  }

  capture(): MachineState {
    return {
      version: STATE_VERSION,
      board: this.board.capture(),
      reads: this.board.readsSoFar,
      roms: this.romSet.isOwn ? this.roms : undefined,
      addOns: this.board.devices.choices,
      kempston: this.board.kempston,
      joysticks: this.#joysticks,
      deck: this.deck.capture(),
      typist: this.typist.capture(),
      start: this.starter.state,
      report: this.report,
    };
  }

  restore(state: MachineState): void {
    const { board } = this;
    if (state.board.model !== board.model.id) {
      throw new JszxError(`That state is of another model than the ${board.model.name}. Open it with Spectrum.open.`);
    }
    board.restore(state.board, state.addOns);
    board.readsSoFar = state.reads;
    if (state.kempston) board.devices.reach("kempston");
    this.#setJoysticks(state.joysticks);
    this.deck.restore(state.deck);
    this.typist.restore(state.typist);
    this.starter.state = state.start;
    this.report = state.report;
    this.emit("restore");
  }

  #frameEnded(): void {
    this.deck.endFrame();
    this.typist.tick(this.deck.motor.running);
    this.starter.endFrame();
    if (this.board.devices.announcements.length > 0) this.#passOnAnnouncements();
    if (!this.#isQuiet) this.events.emit("frame");
  }

  #passOnAnnouncements(): void {
    for (const { device, note } of this.board.devices.announcements.splice(0)) {
      if (note) this.emit("note", note);
      else this.emit("device", device);
    }
  }

  #setDrivers(drivers: readonly Driver[]): void {
    this.#drivers = drivers;
    let run = (until?: number): BoardStop => this.board.run(until);
    for (const driver of drivers) {
      const inner = run;
      run = (until): BoardStop => driver(inner, until);
    }
    this.#drive = drivers.length > 0 ? run : undefined;
  }

  /** Writes to a bank whether it is paged in or not. */
  #pokeBank(bank: number, address: number, bytes: Uint8Array): void {
    const { board } = this;
    const state = this.capture();
    const offset = address % BANK_SIZE;
    state.board.ram[bank]?.set(bytes.subarray(0, BANK_SIZE - offset), offset);
    board.restore(state.board);
    board.readsSoFar = state.reads;
    this.deck.restore(state.deck);
  }

  #setJoysticks([first, second]: readonly [readonly JoystickInput[], readonly JoystickInput[]]): void {
    this.#joysticks = [first, second];
    this.board.setJoystick(first, 0);
    this.board.setJoystick(second, 1);
  }

  /** Switches off and on again. The frame count goes on rising, so that it can order a recording. */
  #reset(usr0?: boolean): void {
    const { board } = this;
    this.deck.reset();
    const { model, issue2, lateTiming, cartridge, frame, tstate } = board.capture();
    board.restore({ ...powerOnState(model), issue2, lateTiming, cartridge, frame: tstate > 0 ? frame + 1 : frame });
    if (usr0) this.starter.enterUsr0Mode();
    this.typist.reset();
    this.starter.state = this.report = undefined;
    this.emit("restore");
  }

  #reported(): void {
    const report = readReport((address) => this.board.peek(address), this.facts, this.roms);
    this.deck.commandEnded();
    if (!this.starter.passesOn(report)) return;
    this.report = report;
    this.emit("report", report);
  }
}
