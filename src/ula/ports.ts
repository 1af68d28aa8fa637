import type { Z80 } from "../z80/index.ts";
import { AyRegisters } from "./ay-registers.ts";
import { fetchedOffset } from "./floating-bus.ts";
import type { Inputs } from "./inputs.ts";
import { LATCH } from "./layout.ts";
import type { Memory } from "./memory.ts";
import type { Model } from "./models.ts";
import { PAGING_DECODE, PAGING_LOCK } from "./port-bits.ts";
import type { BoardState } from "./state.ts";

const AY_DECODE = 0xc002;
const AY_SELECT = 0xc000;
const AY_DATA = 0x8000;
/** What a 128K's keypad and serial lines leave on the AY's port. */
const IDLE_AY_PINS = 0xbf;

/** Every device on the I/O bus, but for port FE and writes to 7FFD, which `SpectrumBus` has already served. */
export class Ports {
  readonly ay: AyRegisters;
  hasKempston: boolean = false;
  /** When the beam reaches the paper. */
  firstPixel: number;

  constructor(
    private readonly model: Model,
    private readonly z80: Z80,
    private readonly memory: Memory,
    private readonly inputs: Inputs,
  ) {
    this.ay = new AyRegisters(z80);
    this.firstPixel = model.firstPixel;
  }

  /** `fromUla` is port FE's answer, or FF if the port is not its. */
  read(port: number, fromUla: number, tstate: number): number {
    const { model } = this;
    const isKempston = model.id === "tc2048" ? (port & 0x20) === 0 : this.hasKempston && (port & 0xe0) === 0;
    if (isKempston) return fromUla & this.inputs.kempston;
    if (model.chip === "scld") return fromUla & this.readTimex(port);
    const isAy = (port & AY_DECODE) === AY_SELECT || (model.chip === "gate-array" && (port & AY_DECODE) === AY_DATA);
    if (model.sound === "ay" && isAy) return fromUla & this.ay.read(IDLE_AY_PINS);
    const byte = port & 1 ? this.floatingBus(port, tstate) : fromUla;
    // The 128K's paging latch cannot tell a read from a write.
    if (model.paging === "128" && (port & 0x8002) === 0 && !this.isLocked) this.page(LATCH.p7ffd, byte, tstate);
    return byte;
  }

  write(port: number, byte: number, tstate: number): void {
    const { model } = this;
    if (model.chip === "scld") this.writeTimex(port, byte, tstate);
    if (model.sound === "ay" && (port & AY_DECODE) === AY_SELECT) this.ay.select(byte);
    if (model.sound === "ay" && (port & AY_DECODE) === AY_DATA) this.ay.write(byte, tstate);
    if (model.paging === "plus2a" && (port & 0xf002) === 0x1000 && !this.isLocked) {
      this.memory.p1ffd = byte;
      this.memory.repage();
    }
  }

  /** Latches that the model lacks stay at 0. */
  restore({ ports, ay }: BoardState): void {
    const { paging } = this.model;
    const { bytes } = this.z80.memory;
    bytes[LATCH.fe] = ports.fe;
    bytes[LATCH.p7ffd] = PAGING_DECODE[paging] ? ports.p7ffd : 0;
    bytes[LATCH.ff] = paging === "timex" ? ports.ff : 0;
    this.memory.f4 = paging === "timex" ? ports.f4 : 0;
    this.memory.p1ffd = paging === "plus2a" ? ports.p1ffd : 0;
    this.memory.repage();
    this.ay.select(ay.selected);
    this.ay.values.set(ay.registers);
  }

  private get isLocked(): boolean {
    return (this.z80.memory.bytes[LATCH.p7ffd]! & PAGING_LOCK) !== 0;
  }

  private page(latch: number, byte: number, tstate: number): void {
    this.z80.journal.write(latch, byte, tstate);
    this.memory.repage();
  }

  private floatingBus(port: number, tstate: number): number {
    const isGateArray = this.model.chip === "gate-array";
    if (isGateArray && ((port & 0xf003) !== 1 || this.isLocked)) return 0xff;
    const offset = fetchedOffset(this.model, tstate - this.firstPixel);
    if (offset === undefined) return 0xff;
    return this.z80.memory.bytes[this.memory.shownFile() + offset]! | (isGateArray ? 1 : 0);
  }

  private readTimex(port: number): number {
    const low = port & 0xff;
    if (low === 0xf4) return this.memory.f4;
    if (low === 0xff) return this.z80.memory.bytes[LATCH.ff]!;
    return low === 0xf6 && this.model.sound === "timex-ay" ? this.ay.read(this.inputs.timexSticks(port)) : 0xff;
  }

  private writeTimex(port: number, byte: number, tstate: number): void {
    const low = port & 0xff;
    if (low === 0xff) this.page(LATCH.ff, byte, tstate);
    if (low === 0xf4) {
      this.memory.f4 = byte;
      this.memory.repage();
    }
    if (this.model.sound !== "timex-ay") return;
    if (low === 0xf5) this.ay.select(byte);
    if (low === 0xf6) this.ay.write(byte, tstate);
  }
}
