import { type Code, constant, type Input, load8, type Operand, toValue, type Value } from "../../wasm/index.ts";
import type { Bus, Cycle, HostCalls } from "../bus.ts";
import { BYTES, CELL, MARKS, type RegisterName } from "../layout.ts";
import type { Instruction, PageName } from "../table/instruction.ts";
import { Clock } from "./clock.ts";
import { DerivedRegister, HalfRegister, type Register, RegisterFile, WholeRegister, word } from "./registers.ts";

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
  markedWrite(clock: Clock, location: Value, data: Value): void;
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

/** The Z80 as the instruction table sees it. Using it generates the code that would do the same. */
export class Cpu {
  readonly registers: RegisterFile;
  readonly clock: Clock;
  effects: Effects = {};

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
    this.clock = new Clock(code, code.local());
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
    const { address, location } = this.place(from);
    this.cycle({ kind: "read", address, location, tstates: 3 });
    return this.hold(load8(BYTES, location));
  }

  readWord(from: Operand): Value {
    const low = this.read(from);
    return this.hold(word(this.read(from.plus(1)), low));
  }

  write(to: Input, byte: Input): void {
    const { address, location } = this.place(to);
    const data = this.hold(toValue(byte).and(0xff));
    this.cycle({ kind: "write", address, location, tstates: 3, data });
    this.code.ifRarely(
      load8(MARKS, location),
      () => this.backend.markedWrite(this.clock, location, data),
      () => this.code.store8(BYTES, location, data),
    );
    this.effects = { ...this.effects, writes: true };
  }

  /** Internal T-states, with an address left on the bus. */
  idle(on: Operand, tstates: number): void {
    if (on === this.ir && this.backend.quietRefresh && !this.backend.bus.isRecording) {
      this.clock.spend(tstates);
      return;
    }
    const address = on.and(0xffff);
    this.cycle({ kind: "idle", address, location: this.backend.bus.locate(address), tstates });
  }

  /** Internal T-states, with the address of the last byte fetched left on the bus. */
  idleOnOperand(tstates: number): void {
    const address = this.pc.minus(1).and(0xffff);
    this.cycle({ kind: "idle", address, location: this.backend.locateCode(address), tstates });
  }

  input(port: Operand): Value {
    this.effects = { ...this.effects, port: true };
    return this.backend.input(this.clock, port.value);
  }

  output(port: Operand, data: Input): void {
    this.effects = { ...this.effects, port: true };
    this.backend.output(this.clock, port.value, this.hold(data));
  }

  push(value: Operand): void {
    const pushed = value.value;
    this.write(this.sp.minus(1), pushed.shiftRight(8));
    this.sp.set(this.sp.minus(2));
    this.write(this.sp, pushed);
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
    const { effects, index } = this;
    const { pending } = this.clock;
    const registers = this.registers.save();
    // What follows is emitted even if it cannot be reached, so the body needs a scope of its own.
    if (condition.isConstant) this.code.block(body);
    else this.code.if(condition, body, undefined, isRare);
    this.registers.restore(registers);
    this.clock.pending = pending;
    this.effects = effects;
    this.index = index;
  }

  dispatch(page: PageName, opcode: Value): void {
    this.backend.dispatch(this, page, opcode);
  }

  /** Generates an instruction whose opcode has been fetched. */
  execute(instruction: Instruction): void {
    this.effects = {};
    instruction.run(this);
    if (!instruction.prefixOf) this.finish();
  }

  finish(): void {
    this.registers.set("q", this.effects.flags ? this.f.value : constant(0));
    this.backend.finish(this);
  }

  /** Brings every home up to date, but for the registers in `dead`. */
  flush(dead: number = 0): void {
    this.registers.flush(dead);
    this.clock.settle();
  }

  private place(at: Input): { address: Value; location: Value } {
    const address = this.hold(toValue(at).and(0xffff));
    return { address, location: this.hold(this.backend.bus.locate(address)) };
  }

  private nextByte(kind: "fetch" | "read", role: "opcode" | "operand"): Value {
    const address = this.hold(this.pc);
    const location = this.hold(this.backend.locateCode(address));
    this.cycle({ kind, address, location, tstates: kind === "fetch" ? 4 : 3 });
    this.pc.set(address.plus(1));
    return this.hold(this.backend.codeByte(location, role));
  }

  private cycle(cycle: Cycle): void {
    const { bus, host } = this.backend;
    this.code.if(bus.notices(cycle.kind, cycle.location), () => bus.cycle(this.clock, cycle, host));
    this.clock.spend(cycle.tstates);
  }
}
