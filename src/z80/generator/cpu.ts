import { type Code, constant, type Input, load8, load16, type Operand, toValue, type Value } from "../../wasm/index.ts";
import { type Bus, type CycleKind, type HostCalls, uniformSpan } from "../bus.ts";
import { BYTES, CELL, MARK, MARKS, type RegisterName, WRITE_MARKS } from "../layout.ts";
import { Clock } from "./clock.ts";
import { DerivedRegister, HalfRegister, type Register, RegisterFile, WholeRegister, word } from "./registers.ts";

/** The opcode pages: unprefixed, after CB, after ED, after DD or FD, and after DD CB or FD CB. */
export type PageName = "main" | "cb" | "ed" | "indexed" | "indexedCb";

export interface Instruction {
  /**
   * As the data sheet writes it, with IX for either index register. Operands that follow the opcode are
   * `{n}` (a byte), `{nn}` (a word), `{e}` (a relative jump) and `{d}` (a displacement, with its sign).
   */
  readonly mnemonic: string;
  /** Everything after the fetch of the opcode. */
  run(cpu: Cpu): void;
  /** For a prefix, the page that it leads to. */
  readonly prefixOf?: PageName;
}

/** What differs between the interpreter, the translator and the translator's survey. The instructions do not. */
export interface Backend {
  readonly bus: Bus;
  readonly host: HostCalls;
  /** Whether I is known to point where idle cycles never wait. */
  readonly quietRefresh: boolean;
  /** Where a byte of the instruction itself lies. */
  locateCode(address: Value): Value;
  /** That byte, as a constant if it can be relied on. */
  codeByte(location: Value, role: "opcode" | "operand"): Value;
  /**
   * Leaves the whole instruction to the interpreter if a condition holds. With this, memory is taken to be plain:
   * a write is one store, and the two bytes of a word are one access.
   */
  readonly handBackIf: ((condition: Value) => void) | undefined;
  /** Writes a byte to a location that may have marks, as its cycle ends. */
  store(cpu: Cpu, location: Value, data: Value): void;
  input(clock: Clock, port: Value): Value;
  output(clock: Clock, port: Value, data: Value): void;
  /** Goes on with the instruction that `opcode` selects on a prefixed page. */
  dispatch(cpu: Cpu, page: PageName, opcode: Value): void;
  /** Ends one path through the instruction. PC says what comes next. */
  finish(cpu: Cpu): void;
}

/** What the current path through an instruction has done. */
export interface Effects {
  readonly flags?: boolean;
  readonly transfer?: "call" | "return";
  readonly writes?: boolean;
  readonly leavesRun?: boolean;
  readonly port?: boolean;
}

/** An address, and where it lies. */
interface Place {
  readonly given: Value;
  readonly address: Value;
  readonly location: Value;
}

/** The Z80 as the instruction table sees it. Using it generates the code that would do the same. */
export class Cpu {
  readonly registers: RegisterFile;
  readonly clock: Clock;
  effects: Effects = {};
  /** The instruction's last data address and last byte of code. Cycles at one place share their wait for the ULA. */
  private lastData: Place | undefined;
  private lastCode: Place | undefined;

  readonly a: WholeRegister;
  readonly f: WholeRegister;
  readonly bc: WholeRegister;
  readonly de: WholeRegister;
  readonly hl: WholeRegister;
  readonly sp: WholeRegister;
  readonly pc: WholeRegister;
  readonly memptr: WholeRegister;
  /** IX or IY, as the prefix chose. */
  index: WholeRegister;

  readonly b: Register = new HalfRegister(() => this.bc, "high");
  readonly c: Register = new HalfRegister(() => this.bc, "low");
  readonly d: Register = new HalfRegister(() => this.de, "high");
  readonly e: Register = new HalfRegister(() => this.de, "low");
  readonly h: Register = new HalfRegister(() => this.hl, "high");
  readonly l: Register = new HalfRegister(() => this.hl, "low");
  readonly indexHigh: Register = new HalfRegister(() => this.index, "high");
  readonly indexLow: Register = new HalfRegister(() => this.index, "low");

  readonly af: Register = new DerivedRegister(
    () => word(this.a, this.hold(this.f)),
    (value) => {
      this.a.set(value.shiftRight(8));
      this.f.set(value);
    },
  );

  readonly r: Register = new DerivedRegister(
    () => {
      const base = this.register("rBase");
      return this.register("fetches").plus(base).and(0x7f).or(base.and(0x80));
    },
    (value) => this.register("rBase").set(value.minus(this.register("fetches")).and(0x7f).or(value.and(0x80))),
  );

  /** The refresh address, which is on the bus during most internal cycles. */
  readonly ir: Operand = new DerivedRegister(
    () => word(this.register("i"), this.r),
    () => {},
  );

  constructor(
    readonly code: Code,
    private readonly backend: Backend,
  ) {
    this.registers = new RegisterFile(code);
    this.clock = new Clock(code, code.local(), backend.bus.waitTables);
    this.a = this.register("a");
    this.f = this.register("f");
    this.bc = this.register("bc");
    this.de = this.register("de");
    this.hl = this.register("hl");
    this.sp = this.register("sp");
    this.pc = this.register("pc");
    this.memptr = this.register("memptr");
    this.index = this.register("ix");
  }

  register(name: RegisterName): WholeRegister {
    return new WholeRegister(this.registers, name);
  }

  /** Computes a value once, for several uses. */
  hold(value: Input): Value {
    return this.code.hold(value);
  }

  /** Sets F as the ALU does, which Q remembers. */
  setFlags(flags: Input): void {
    this.f.set(flags);
    this.effects = { ...this.effects, flags: true };
  }

  /** An M1 cycle. */
  fetchOpcode(): Value {
    const fetches = this.register("fetches");
    fetches.set(fetches.plus(1));
    return this.nextByte("fetch", "opcode");
  }

  fetchByte(role: "opcode" | "operand" = "operand"): Value {
    return this.nextByte("read", role);
  }

  fetchWord(): Value {
    const low = this.fetchByte();
    return this.hold(word(this.fetchByte(), low));
  }

  /** The opcode that comes next, without a bus cycle. */
  peekOpcode(): Value {
    return this.backend.codeByte(this.backend.locateCode(this.pc.value), "opcode");
  }

  read(from: Input): Value {
    const place = this.place(from);
    this.cycle("read", place, 3);
    return this.hold(load8(BYTES, place.location));
  }

  readWord(from: Operand): Value {
    const { handBackIf } = this;
    if (!handBackIf) {
      const low = this.read(from);
      return this.hold(word(this.read(from.plus(1)), low));
    }
    const place = this.place(from);
    const last = uniformSpan(this.backend.bus) - 1;
    handBackIf(place.address.and(last).equals(last));
    this.wordCycles("read", place, 1);
    return this.hold(load16(BYTES, place.location));
  }

  write(to: Input, byte: Input): void {
    const { handBackIf } = this;
    const place = this.place(to);
    const data = this.hold(toValue(byte).and(0xff));
    handBackIf?.(load8(MARKS, place.location).and(WRITE_MARKS));
    this.cycle("write", place, 3, data);
    if (handBackIf) this.code.store8(BYTES, place.location, data);
    else this.backend.store(this, place.location, data);
    this.effects = { ...this.effects, writes: true };
  }

  writeWord(to: Operand, value: Operand, first: "low" | "high"): void {
    const { handBackIf } = this;
    if (!handBackIf) {
      for (const offset of first === "low" ? [0, 1] : [1, 0]) this.write(to.plus(offset), value.shiftRight(8 * offset));
      return;
    }
    const place = this.place(to);
    handBackIf(load16(MARKS, place.location).and((WRITE_MARKS << 8) | WRITE_MARKS | MARK.lastOfPage));
    this.wordCycles("write", place, first === "low" ? 1 : 0);
    this.code.store16(BYTES, place.location, value);
    this.effects = { ...this.effects, writes: true };
  }

  /** Internal T-states, with an address left on the bus. */
  idle(on: Operand, tstates: number): void {
    const { bus, quietRefresh } = this.backend;
    if (on !== this.ir || bus.record) this.cycle("idle", this.place(on), tstates);
    else if (quietRefresh) this.clock.spend(tstates);
    else this.cycle("idle", this.place(this.register("i").shiftLeft(8)), tstates);
  }

  /** Internal T-states, with the address of the last byte fetched left on the bus. */
  idleOnOperand(tstates: number): void {
    this.cycle("idle", this.lastCode ?? this.placeCode(this.pc.minus(1).and(0xffff)), tstates);
  }

  input(port: Operand): Value {
    this.beginIo();
    return this.backend.input(this.clock, port.value);
  }

  output(port: Operand, data: Input): void {
    this.beginIo();
    this.backend.output(this.clock, port.value, this.hold(data));
  }

  push(value: Operand): void {
    const pushed = value.value;
    this.sp.set(this.sp.minus(2));
    this.writeWord(this.sp, pushed, "high");
  }

  pop(): Value {
    const popped = this.readWord(this.sp);
    this.sp.set(this.sp.plus(2));
    return popped;
  }

  /** A jump that passes through MEMPTR, as all but JP (HL) do. */
  jump(target: Input): void {
    this.pc.set(target);
    this.memptr.set(this.pc);
  }

  call(target: Input): void {
    this.push(this.pc);
    this.jump(target);
    this.effects = { ...this.effects, transfer: "call" };
  }

  return(): void {
    this.jump(this.pop());
    this.effects = { ...this.effects, transfer: "return" };
  }

  /** No interrupt is accepted before the next instruction. Call it after the last cycle. */
  blockInterrupt(condition: Value = constant(1)): void {
    this.register("blockedAt").set(condition.choose(this.clock.now, -1));
  }

  /** Hands control back to the host when this instruction ends. */
  leaveRun(): void {
    this.code.store32(CELL.limit, 0, 0);
    this.effects = { ...this.effects, leavesRun: true };
  }

  /** If the condition holds, the instruction ends with `rest`. Otherwise it goes on with what follows this call. */
  when(condition: Value, rest: () => void): void {
    this.branch(condition, () => {
      rest();
      this.finish();
    });
  }

  /** Emits `body` under a condition, then takes up the state from before it. The body must not fall out. */
  branch(condition: Value, body: () => void, isRare: boolean = false): void {
    if (condition.isConstant && condition.number === 0) return;
    const { effects, index, lastData, lastCode } = this;
    const { pending, owed } = this.clock;
    const registers = this.registers.save();
    // What follows is emitted even if it cannot be reached, so the body needs a scope of its own.
    if (condition.isConstant) this.code.block(body);
    else this.code.if(condition, body, undefined, isRare);
    this.registers.restore(registers);
    this.clock.pending = pending;
    this.clock.owed = owed;
    this.lastData = lastData;
    this.lastCode = lastCode;
    this.effects = effects;
    this.index = index;
  }

  dispatch(page: PageName, opcode: Value): void {
    this.backend.dispatch(this, page, opcode);
  }

  /** Generates an instruction whose opcode has been fetched. */
  execute(instruction: Instruction): void {
    this.effects = {};
    this.lastData = undefined;
    instruction.run(this);
    if (!instruction.prefixOf) this.finish();
  }

  finish(): void {
    this.clock.wait();
    this.registers.set("q", this.effects.flags ? this.f.value : constant(0));
    this.backend.finish(this);
  }

  /** Brings every home up to date, but for the registers in `dead`. */
  flush(dead: number = 0): void {
    this.lastCode = undefined;
    this.registers.flush(dead);
    this.clock.settle();
  }

  /** Nothing can be handed back once it has had an effect outside the CPU. */
  private get handBackIf(): Backend["handBackIf"] {
    return this.effects.port || this.effects.writes ? undefined : this.backend.handBackIf;
  }

  private beginIo(): void {
    this.clock.wait();
    this.lastData = undefined;
    this.effects = { ...this.effects, port: true };
  }

  private place(at: Input): Place {
    const given = toValue(at);
    if (given !== this.lastData?.given && given !== this.lastData?.address) {
      const address = this.hold(given.and(0xffff));
      this.lastData = { given, address, location: this.hold(this.backend.bus.locate(address)) };
    }
    return this.lastData!;
  }

  private placeCode(given: Value): Place {
    const address = this.hold(given);
    return { given, address, location: this.hold(this.backend.locateCode(address)) };
  }

  private nextByte(kind: "fetch" | "read", role: "opcode" | "operand"): Value {
    const place = this.placeCode(this.pc.value);
    this.cycle(kind, place, kind === "fetch" ? 4 : 3);
    this.pc.set(place.address.plus(1));
    this.lastCode = place;
    return this.hold(this.backend.codeByte(place.location, role));
  }

  /** `last` says which of the word's bytes comes second. */
  private wordCycles(kind: CycleKind, place: Place, last: 0 | 1): void {
    this.spendCycle(kind, place, 3);
    this.spendCycle(kind, place, 3);
    this.noteAccess(kind, place, last);
  }

  private cycle(kind: CycleKind, place: Place, tstates: number, data?: Value): void {
    const { bus, host } = this.backend;
    bus.record?.(this.clock, { kind, address: place.address, tstates, data }, host);
    this.spendCycle(kind, place, tstates);
    if (kind !== "idle") this.noteAccess(kind, place, 0);
  }

  private spendCycle(kind: CycleKind, { location }: Place, tstates: number): void {
    this.clock.contend(this.backend.bus.contends(kind, location), location, kind === "idle" ? tstates : 1);
    this.clock.spend(tstates);
  }

  private noteAccess(kind: CycleKind, { location }: Place, offset: number): void {
    const { bus } = this.backend;
    if (bus.accessed)
      this.code.if(bus.contends(kind, location), () => bus.accessed!(this.clock, location.plus(offset)));
  }
}
