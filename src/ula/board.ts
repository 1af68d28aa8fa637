import {
  copyCpuState,
  type LiveRegisters,
  type RunEnd,
  type TranslationCounts,
  translationMode,
  Z80,
} from "../z80/index.ts";
import { busFor } from "./bus.ts";
import { type AddOnChoices, Devices } from "./devices/devices.ts";
import { lowByte, PortMap } from "./devices/port-map.ts";
import { Scheduler } from "./devices/scheduler.ts";
import { type FrameEvents, forEachWrite, LastFrame, type WriteVisitor } from "./frame-events.ts";
import { Inputs } from "./inputs.ts";
import type { JoystickInput, Key } from "./keys.ts";
import { runLateFrame } from "./late-interrupt.ts";
import { LATCH, ULA_CELL } from "./layout.ts";
import { writeContentionTables } from "./memory/contention.ts";
import { floatingByte, heldLocation } from "./memory/floating-bus.ts";
import { Memory } from "./memory/memory.ts";
import { frameTStates, MODELS, type Model, type ModelId } from "./models.ts";
import { PAGING_DECODE, TIMEX } from "./port-bits.ts";
import { type BoardState, checkState, powerOnState } from "./state.ts";
import { Beam } from "./video/beam.ts";
import type { Picture } from "./video/canvas.ts";
import { DISPLAY_FILE_SIZE } from "./video/display-file.ts";
import { Snow } from "./video/snow.ts";

export interface BoardOptions {
  /** Whether hot code is translated; with "eager", all code is, before it first runs. The default is true. */
  readonly translate?: boolean | "eager";
  /** Attaches an add-on when a program asks for it. The default is false. */
  readonly autoAttach?: boolean;
}

/** Sees every port access. The CPU's registers are not up to date inside it. */
export interface PortHook {
  /** The only ports that it needs, if they share a low byte. The rest stay fast, though it may see some of them. */
  readonly lowByte?: number;
  /** Gives the byte that the CPU is to read, in place of `value`. */
  read?(port: number, value: number, tstate: number): number;
  write?(port: number, value: number, tstate: number): void;
}

export interface PictureOptions {
  /** False holds FLASH still. */
  readonly flash?: boolean;
  /** Draws the screen as it stands, for a machine that has stopped in mid-frame. */
  readonly now?: boolean;
}

export type BoardStop = RunEnd | "frame";

const FLASH_FRAMES = 16;

/** The hardware of one model: CPU, memory, ULA and ports. It knows nothing of what is in the ROM, or of tapes. */
export class Board {
  readonly model: Model;
  readonly cpu: LiveRegisters;
  /** @internal */
  readonly devices: Devices;
  /** Frames ended since power-on. */
  frame: number = 0;

  private readonly z80: Z80;
  private readonly memory: Memory;
  private readonly inputs: Inputs;
  private readonly ports: PortMap;
  private readonly scheduler: Scheduler;
  private readonly snow: Snow;
  private readonly last: LastFrame;
  private readonly frameLength: number;
  private beam: Beam | undefined;
  private hook: { readonly given: PortHook; remove(): void } | undefined;
  private lateTiming: boolean | undefined;

  constructor(model: ModelId, roms: readonly Uint8Array[], { translate, autoAttach = false }: BoardOptions = {}) {
    this.model = MODELS[model];
    this.frameLength = frameTStates(this.model);
    const bus = busFor(this.model);
    const host = {
      input: (port: number, fromUla: number, tstate: number): number => this.ports.read(port, fromUla, tstate),
      output: (port: number, byte: number, tstate: number): void => this.ports.write(port, byte, tstate),
    };
    this.z80 = new Z80(bus, host, translationMode(translate));
    this.cpu = this.z80.cpu;
    this.memory = new Memory(this.model, bus.map, this.z80.memory, roms);
    this.inputs = new Inputs(this.model, this.z80.memory);
    this.ports = new PortMap(this.z80.memory.raw, PAGING_DECODE[this.model.paging], (port, tstate) =>
      floatingByte(this.model, this.memory, port, tstate, this.firstPixel),
    );
    this.scheduler = new Scheduler((tstate) => this.z80.lowerLimit(tstate));
    const { memory, inputs } = this;
    const { journal, soundJournal } = this.z80;
    const latch = (location: number, byte: number, tstate: number): void =>
      (location >= LATCH.ay ? soundJournal : journal).write(location, byte, tstate);
    const hardware = { model: this.model, memory, inputs, latches: memory.bytes, latch };
    this.devices = new Devices(hardware, this.ports, this.scheduler, autoAttach);
    this.snow = new Snow(this.model, this.z80, memory);
    this.last = new LastFrame(this.z80.soundJournal);
    this.restore(powerOnState(model));
  }

  get tstate(): number {
    return this.z80.tstate;
  }

  set tstate(tstate: number) {
    // Winding the clock back makes a longer frame than the journal was sized for.
    this.z80.makeJournalRoom();
    this.setClock(tstate);
  }

  /** Opcode fetches so far, modulo 2^32. Interrupt acknowledges do not count. */
  get fetches(): number {
    return this.z80.fetches;
  }

  /** Reads of port FE in the last whole frame. */
  get ulaReads(): number {
    return this.last.ulaReads;
  }

  /** Reads of port FE so far in this frame. It is not part of `BoardState`. */
  get readsSoFar(): number {
    return this.z80.memory.get(ULA_CELL.reads);
  }

  set readsSoFar(reads: number) {
    this.z80.memory.set(ULA_CELL.reads, reads);
  }

  forEachWriteSoFar(visit: WriteVisitor): void {
    forEachWrite(this.z80.soundJournal.current, visit);
  }

  /** Good until the next frame ends. */
  get lastFrame(): FrameEvents {
    return this.last;
  }

  get translations(): TranslationCounts {
    return this.z80.translator.counts;
  }

  get lastWatched(): number {
    return this.z80.lastWatched;
  }

  /** Adds a hook, after any others. Gives the function that takes it away. */
  hookPorts(hook: PortHook): () => void {
    const pattern = hook.lowByte === undefined ? { mask: 0, value: 0 } : lowByte(hook.lowByte);
    return this.ports.add([{ ...pattern, afterRead: hook.read?.bind(hook), write: hook.write?.bind(hook) }]);
  }

  /** One hook that can be replaced. It leaves those of `hookPorts` alone. */
  get portHook(): PortHook | undefined {
    return this.hook?.given;
  }

  set portHook(given: PortHook | undefined) {
    this.hook?.remove();
    this.hook = given && { given, remove: this.hookPorts(given) };
  }

  /** Whether a Kempston interface is plugged in. */
  get kempston(): boolean {
    return this.devices.get("kempston") !== undefined;
  }

  set kempston(isAttached: boolean) {
    this.devices.choose("kempston", isAttached);
  }

  /** Runs to the end of the frame, to the T-state `until`, to a stop, or past a write to a watched byte. */
  run(until: number = this.frameLength): BoardStop {
    const { z80, frameLength, scheduler } = this;
    const limit = Math.min(until, frameLength);
    do {
      const end = this.runToTimer(Math.min(limit, scheduler.next));
      scheduler.advance(z80.tstate);
      if (end !== "limit") return end;
    } while (z80.tstate < limit);
    if (z80.tstate < frameLength) return "limit";
    this.startFrame(z80.tstate - frameLength);
    return "frame";
  }

  /** One instruction, HALT cycle or interrupt acknowledge. A stop that PC has just reached is reported first. */
  step(): BoardStop {
    return this.run(this.tstate + 1);
  }

  /** A hint that about so many frames are to be run. It decides only how soon code is translated. */
  expectFrames(count: number): void {
    this.z80.expect(count * this.frameLength);
  }

  /** Ends the frame now, however much of it is left. */
  endFrame(): void {
    this.startFrame(0);
  }

  /** From a port hook: ends the run after the instruction in progress. */
  pause(): void {
    this.z80.pause();
  }

  peek(address: number): number {
    return this.z80.memory.bytes[this.locate(address)]!;
  }

  peekWord(address: number): number {
    return this.peek(address) | (this.peek(address + 1) << 8);
  }

  read(address: number, length: number): Uint8Array<ArrayBuffer> {
    const { pageSize } = this.memory.map;
    const bytes = new Uint8Array(length);
    for (let done = 0; done < length; ) {
      const start = this.locate(address + done);
      const count = Math.min(length - done, pageSize - ((address + done) & (pageSize - 1)));
      bytes.set(this.z80.memory.bytes.subarray(start, start + count), done);
      done += count;
    }
    return bytes;
  }

  /** ROM stays as it is. */
  poke(address: number, byte: number): void {
    this.z80.poke(this.locate(address), byte & 0xff);
  }

  write(address: number, bytes: ArrayLike<number>): void {
    for (let i = 0; i < bytes.length; i++) this.poke(address + i, bytes[i]!);
  }

  /** A live view, for reading only. */
  bank(number: number): Uint8Array {
    return this.memory.bank(number);
  }

  /** A live view of the display file on show, for reading only. */
  displayFile(): Uint8Array {
    const start = this.memory.shownFile();
    return this.z80.memory.bytes.subarray(start, start + DISPLAY_FILE_SIZE);
  }

  /** A location is a byte of a particular ROM or bank, wherever that is paged. */
  locate(address: number): number {
    return this.z80.locate(address);
  }

  romLocation(rom: number, offset: number): number {
    return this.memory.map.roms[rom]! + offset;
  }

  ramLocation(bank: number, offset: number): number {
    return this.memory.map.banks[bank]! + offset;
  }

  /** Which ROM, if any, the CPU sees at an address. */
  pagedRom(address: number = 0): number | undefined {
    const location = this.locate(address);
    const { romSizes } = this.model;
    const rom = this.memory.map.roms.findIndex((start, i) => location >= start && location < start + romSizes[i]!);
    return rom < 0 ? undefined : rom;
  }

  /** Stops and watches cost nothing until they are hit. They are counted, and outlast `restore`. */
  addStop(location: number): void {
    this.z80.changeStop(location, 1);
  }

  removeStop(location: number): void {
    this.z80.changeStop(location, -1);
  }

  addWatch(location: number): void {
    this.z80.changeWatch(location, 1);
  }

  removeWatch(location: number): void {
    this.z80.changeWatch(location, -1);
  }

  /** The keys that are down. */
  setKeys(keys: Iterable<Key>): void {
    this.inputs.setKeys(keys);
  }

  setJoystick(inputs: Iterable<JoystickInput>, stick: 0 | 1 = 0): void {
    this.inputs.setJoystick(inputs, stick);
  }

  /** The tape's level now, and the T-states in the rest of this frame at which it flips. A frame starts with none. */
  setTapeSignal(level?: 0 | 1, edges: ArrayLike<number> = []): void {
    this.inputs.setSignal(level === undefined ? undefined : { level, edges });
  }

  /** The last whole frame as the beam drew it. The pixels are reused by the next call. */
  picture({ flash = true, now = false }: PictureOptions = {}): Picture {
    this.beam ??= new Beam(this.model, this.z80, this.memory);
    const isSwapped = flash && this.frame > 0 && ((this.frame - 1) & FLASH_FRAMES) !== 0;
    return this.beam.draw(now ? undefined : this.firstPixel, isSwapped, now ? undefined : this.snow.previous);
  }

  /** The last byte written to each port. */
  get latches(): BoardState["ports"] {
    const { bytes } = this.z80.memory;
    const { p1ffd, f4 } = this.memory;
    return { fe: bytes[LATCH.fe]!, p7ffd: bytes[LATCH.p7ffd]!, p1ffd, f4, ff: bytes[LATCH.ff]! };
  }

  capture(): BoardState {
    const state: BoardState = {
      model: this.model.id,
      issue2: this.inputs.issue2,
      lateTiming: this.lateTiming === true,
      cpu: copyCpuState(this.cpu),
      frame: this.frame,
      tstate: this.tstate,
      ports: this.latches,
      ay: { selected: 0, registers: new Uint8Array(16) },
      ...this.memory.capture(),
    };
    this.devices.capture(state);
    return state;
  }

  /** A state that does not fit this model is refused, and changes nothing. */
  restore(state: BoardState, choices: AddOnChoices = this.devices.choices): void {
    const { z80, memory, model } = this;
    checkState(state, model, this.devices.firstMismatch(state));
    if (state.lateTiming !== this.lateTiming) writeContentionTables(z80.memory.raw, model, state.lateTiming);
    this.lateTiming = state.lateTiming;
    this.inputs.issue2 = state.issue2;
    this.frame = state.frame;
    z80.tstate = state.tstate;
    copyCpuState(state.cpu, this.cpu);
    memory.restore(state);
    memory.bytes[LATCH.fe] = state.ports.fe;
    memory.bytes[LATCH.p7ffd] = PAGING_DECODE[model.paging] ? state.ports.p7ffd : 0;
    memory.repage();
    this.devices.restore(state, choices);
    z80.startAfresh();
    this.closeFrame();
    this.closeFrame();
  }

  /** When the beam reaches the paper. */
  private get firstPixel(): number {
    return this.model.firstPixel + (this.lateTiming ? 1 : 0);
  }

  /** Runs towards `limit`, and no further than the next timer. */
  private runToTimer(limit: number): RunEnd {
    const { z80, scheduler } = this;
    while (z80.tstate < Math.min(limit, this.model.interruptLength + (this.lateTiming ? 1 : 0))) {
      // /INT is a level, so while it lasts it is offered after each instruction.
      const next = z80.tstate + 1;
      if (!(z80.memory.bytes[LATCH.ff]! & TIMEX.noInterrupt)) z80.interrupt();
      const end = z80.run(next);
      if (end !== "limit" || z80.tstate >= scheduler.next) return end;
    }
    const end = Math.min(limit, scheduler.next);
    const snowy = this.snow.run(end, this.firstPixel);
    if (snowy) return snowy;
    return this.lateTiming ? runLateFrame(z80, end, this.frameLength) : z80.run(end);
  }

  /** Timers keep the time that they have left. */
  private setClock(tstate: number): void {
    this.scheduler.rebase(this.z80.tstate - tstate);
    this.z80.tstate = tstate;
  }

  private startFrame(tstate: number): void {
    const { model, memory } = this;
    if (model.floatingBus === "gate-array") {
      memory.lastAccess = { location: heldLocation(model, memory, this.frameLength, this.firstPixel), tstate: -1 };
    }
    this.closeFrame();
    this.setClock(tstate);
    this.frame++;
  }

  private closeFrame(): void {
    const { last, inputs } = this;
    const core = this.z80.memory;
    last.ulaReads = core.get(ULA_CELL.reads);
    last.ulaWrites = core.get(ULA_CELL.writes);
    last.tape = inputs.signal;
    this.snow.endFrame();
    core.set(ULA_CELL.reads, 0);
    core.set(ULA_CELL.writes, 0);
    if (inputs.signal) inputs.setSignal(undefined);
    this.z80.turnJournalPage();
  }
}
