import { constant, load8, load32, type Value } from "../wasm/index.ts";
import {
  type Bus,
  BYTES,
  type Clock,
  type CycleKind,
  emitJournalEntry,
  type HostCalls,
  JOURNAL,
  SOUND_JOURNAL,
  type WaitTables,
} from "../z80/index.ts";
import {
  HOOKED,
  KEY_READINGS,
  LATCH,
  PAGE_OFFSETS,
  PAGING_SIZE,
  PAGINGS,
  ULA_CELL,
  ULA_MEMORY_SIZE,
  WAIT_TABLES,
} from "./layout.ts";
import { type MemoryMap, memoryMap } from "./memory/memory-map.ts";
import type { Model } from "./models.ts";
import { BORDER_BITS, EAR_BIT, PAGING_DECODE, PAGING_LOCK, SHADOW_SCREEN } from "./port-bits.ts";
import { BANK_SIZE } from "./state.ts";

function isHooked(access: "read" | "write" | "contended", port: Value): Value {
  return load8(HOOKED[access], port.and(0xff));
}

function noteAccess({ code, now }: Clock, location: Value): void {
  code.store32(ULA_CELL.lastAccess, 0, location);
  code.store32(ULA_CELL.lastAccessAt, 0, now);
}

/**
 * The code that the CPU runs to reach memory and ports: paging, contention, and the two ports that programs use
 * thousands of times a frame, FE and 7FFD. It calls the port map for the rest.
 */
export class SpectrumBus implements Bus {
  readonly memorySize: number = ULA_MEMORY_SIZE;
  readonly map: MemoryMap;
  readonly locations: number;
  readonly pageSize: number;
  readonly longestWait: number;
  readonly waitTables: WaitTables = WAIT_TABLES;
  readonly accessed: Bus["accessed"];

  constructor(private readonly model: Model) {
    this.map = memoryMap(model);
    this.locations = this.map.size;
    this.pageSize = this.map.pageSize;
    this.longestWait = Math.max(...model.delays);
    this.accessed = model.floatingBus === "gate-array" ? noteAccess : undefined;
  }

  locate(address: Value): Value {
    const { paging } = this.model;
    if (paging === "none") return address;
    const pageBits = Math.log2(this.pageSize);
    const page = address.shiftRight(pageBits);
    if (paging === "128" && page.isConstant && (page.number === 1 || page.number === 2)) {
      return address.and(BANK_SIZE - 1).plus(this.map.banks[page.number === 1 ? 5 : 2]!);
    }
    return address.plus(load32(PAGE_OFFSETS, address.shiftRight(pageBits - 2).and(~3)));
  }

  contends(kind: CycleKind, location: Value): Value {
    // The gate array holds the CPU off only for real memory cycles.
    return kind === "idle" && this.model.contention !== "any-cycle" ? constant(0) : this.isContended(location);
  }

  input(clock: Clock, port: Value, host: HostCalls): Value {
    const { code } = clock;
    const byte = code.local(0xff);
    this.ioCycle(clock, port, () => {});
    const sampled = clock.now.minus(1);
    code.if(
      this.isFe(port),
      () => code.set(byte, this.readFe(clock, port, sampled)),
      () => code.set(byte, 0xff),
    );
    code.ifRarely(port.and(0xff).differsFrom(0xfe).or(isHooked("read", port)), () => {
      code.set(byte, code.resultOf(host.input, port, byte, sampled));
    });
    return code.hold(byte);
  }

  output(clock: Clock, port: Value, data: Value, host: HostCalls): void {
    const { pending } = clock;
    const writeTo = (known: Value) => (): void => {
      clock.pending = pending;
      this.write(clock, known, data, host);
    };
    // The paging port under its usual number gets a copy in which all the decoding has folded away.
    const isUsual = this.is7ffd(port).isConstant ? constant(0) : port.equals(0x7ffd);
    clock.code.if(isUsual, writeTo(constant(0x7ffd)), writeTo(port));
  }

  private write(clock: Clock, port: Value, data: Value, host: HostCalls): void {
    const { code } = clock;
    this.ioCycle(clock, port, () => {
      code.if(this.isFe(port), () => {
        emitJournalEntry(code, SOUND_JOURNAL, LATCH.fe, data, clock.now);
        const changesBorder = load8(BYTES + LATCH.fe)
          .xor(data)
          .and(BORDER_BITS);
        code.if(changesBorder, () => emitJournalEntry(code, JOURNAL, LATCH.fe, data, clock.now));
        code.store8(BYTES + LATCH.fe, 0, data);
        code.store32(ULA_CELL.writes, 0, load32(ULA_CELL.writes).plus(1));
      });
      code.ifRarely(this.is7ffd(port).choose(load8(HOOKED.paging), isHooked("write", port)), () =>
        code.call(host.output, port, data, clock.now),
      );
    });
    // The paging latch takes its byte as the cycle ends (ptime).
    code.if(this.is7ffd(port), () => this.write7ffd(clock, data));
  }

  private isContended(location: Value): Value {
    const { contendedStart, contendedSize } = this.map;
    if (contendedSize === 0) return constant(0);
    if (contendedStart === 0) return location.isBelow(contendedSize);
    return location.and(-contendedSize).equals(contendedStart);
  }

  /** The four T-states of an I/O cycle. A write lands after the first. */
  private ioCycle(clock: Clock, port: Value, land: () => void): void {
    const { code } = clock;
    const waits = this.model.contention === "any-cycle";
    const isContended = code.hold(waits ? this.isContended(this.locate(port)) : 0);
    code.if(isContended, () => clock.waitNow(1));
    clock.spend(1);
    land();
    code.if(
      waits ? this.isUlasPort(port) : constant(0),
      () => clock.waitNow(1),
      () => code.if(isContended, () => clock.waitNow(3)),
    );
    clock.spend(3);
  }

  private isFe(port: Value): Value {
    return this.model.chip === "scld" ? port.and(0xff).equals(0xfe) : port.and(1).isZero();
  }

  private isUlasPort(port: Value): Value {
    const isTimexPort = (): Value => port.and(0xfe).equals(0xfe).or(port.and(0xff).equals(0xf4));
    const isOwn = this.model.chip === "scld" ? isTimexPort() : this.isFe(port);
    const isKnown = (test: Value): boolean => test.isConstant && test.number !== 0;
    return isKnown(isOwn) || isKnown(this.is7ffd(port)) ? isOwn : isOwn.or(isHooked("contended", port));
  }

  private is7ffd(port: Value): Value {
    const decode = PAGING_DECODE[this.model.paging];
    return decode && !this.hasA1High(port) ? port.and(decode.mask).equals(decode.value) : constant(0);
  }

  /** Whether the port is known already to be none of the 128K's own, as it is in OUT (FE),A. */
  private hasA1High(port: Value): boolean {
    const line = port.and(2);
    return line.isConstant && line.number !== 0;
  }

  private readFe({ code }: Clock, port: Value, tstate: Value): Value {
    code.loop((again) => {
      const edge = code.hold(load32(ULA_CELL.nextEdge));
      code.ifRarely(tstate.isAtLeast(load32(0, edge)), () => {
        code.store32(ULA_CELL.nextEdge, 0, edge.plus(4));
        code.store32(ULA_CELL.earLevel, 0, load32(ULA_CELL.earLevel).xor(EAR_BIT));
        code.branch(again);
      });
    });
    code.store32(ULA_CELL.reads, 0, load32(ULA_CELL.reads).plus(1));
    const echo = load8(BYTES + LATCH.fe)
      .and(load32(ULA_CELL.echoMask))
      .choose(EAR_BIT, 0);
    return load8(KEY_READINGS, port.shiftRight(8))
      .or(load32(ULA_CELL.earLevel, 0, EAR_BIT))
      .or(echo);
  }

  private write7ffd({ code, now }: Clock, data: Value): void {
    const was = code.hold(load8(BYTES + LATCH.p7ffd));
    code.if(was.and(PAGING_LOCK).isZero(), () => {
      // The journal is for the picture, which only one of these bits concerns.
      code.ifRarely(was.xor(data).and(SHADOW_SCREEN), () => emitJournalEntry(code, JOURNAL, LATCH.p7ffd, data, now));
      code.store8(BYTES + LATCH.p7ffd, 0, data);
      const pagings = this.model.paging === "plus2a" ? load32(ULA_CELL.pagings) : PAGINGS;
      const entry = data.and(PAGING_LOCK - 1).times(PAGING_SIZE);
      const paging = code.hold(entry.plus(pagings));
      // This port moves only the first page and the last.
      for (const offset of [0, 12]) code.store32(PAGE_OFFSETS + offset, 0, load32(offset, paging));
    });
  }
}

const buses = new Map<Model, SpectrumBus>();

/** One for each model, so that its interpreter is generated once. */
export function busFor(model: Model): SpectrumBus {
  if (!buses.has(model)) buses.set(model, new SpectrumBus(model));
  return buses.get(model)!;
}
