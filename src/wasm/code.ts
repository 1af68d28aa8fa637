import { ByteWriter } from "./byte-writer.ts";
import { OP, SIMD, TYPE } from "./opcodes.ts";
import { type Input, toValue, Value } from "./value.ts";
import type { Vector } from "./vector.ts";

/** Where a branch goes: the end of a block, or the start of a loop. */
export interface Label {
  readonly depth: number;
}

export interface Signature {
  readonly parameters: number;
  readonly returns: boolean;
}

export interface Callee extends Signature {
  readonly index: number;
}

const UNLIKELY = [1, 0];
const REUSABLE_TEMPORARIES = 30;

/** The body of one function. Each method emits its statement at once. */
export class Code {
  private readonly out: ByteWriter = new ByteWriter();
  private readonly temporaries: number[] = [];
  private readonly isTemporary: boolean[] = [];
  private readonly rareBranches: number[] = [];
  /** A bit for each of `temporaries`. */
  private temporariesInUse: number = 0;
  private locals: number;
  private depth: number = 0;

  constructor(
    private readonly parameters: number,
    private readonly typeIndex: (signature: Signature) => number,
  ) {
    this.locals = parameters;
  }

  parameter(index: number, bits: number = -1): Value {
    return new Value(OP.localGet, bits, index);
  }

  /** A variable for `set`, which will only ever have `bits` set. */
  local(bits: number = -1): Value {
    return new Value(OP.localGet, bits, this.locals++);
  }

  set(local: Value, value: Input): void {
    toValue(value).emit(this.out);
    this.out.byte(OP.localSet).unsigned(local.number);
  }

  /** Computes a value now. The result is good until the enclosing block, loop, branch or case ends. */
  hold(input: Input): Value {
    const value = toValue(input);
    if (value.isConstant || (value.op === OP.localGet && this.isTemporary[value.number])) return value;
    const held = this.temporary(value.bits);
    this.set(held, value);
    return held;
  }

  /**
   * Lets every held value be overwritten, but for those in `kept`, a union of `Value.temporaries`. The enclosing block
   * must not fall out. Engines compile a function with few locals much sooner.
   */
  release(kept: number): void {
    this.temporariesInUse = kept;
  }

  store8(base: number, index: Input, value: Input): void {
    this.store(OP.store8, base, index, value);
  }

  store16(base: number, index: Input, value: Input): void {
    this.store(OP.store16, base, index, value);
  }

  store32(base: number, index: Input, value: Input): void {
    this.store(OP.store32, base, index, value);
  }

  store128(base: number, index: Value, vector: Vector): void {
    index.emit(this.out);
    vector(this.out);
    this.out.byte(SIMD.prefix).byte(SIMD.store).byte(0).unsigned(base);
  }

  block(body: (end: Label) => void): void {
    this.nest(OP.block, body);
  }

  loop(body: (start: Label) => void): void {
    this.nest(OP.loop, body);
  }

  /** A constant test emits only the side that it picks. */
  if(test: Value, then: () => void, otherwise?: () => void, isRare: boolean = false): void {
    if (test.isConstant) {
      (test.number === 0 ? otherwise : then)?.();
      return;
    }
    test.emit(this.out);
    if (isRare) this.rareBranches.push(this.out.length);
    this.nest(OP.if, () => {
      then();
      if (!otherwise) return;
      this.out.byte(OP.else);
      otherwise();
    });
  }

  /** An `if` whose test seldom holds. Engines that take the hint move that side out of the way. */
  ifRarely(test: Value, then: () => void, otherwise?: () => void): void {
    this.if(test, then, otherwise, true);
  }

  /** Runs `cases[value]`, which must exist. A case that appears several times is emitted once, and must not fall out. */
  switch<Case>(value: Value, cases: readonly Case[], body: (selected: Case) => void): void {
    const order = new Map([...new Set(cases)].map((selected, position) => [selected, position]));
    for (let i = 0; i < order.size; i++) this.out.byte(OP.block).byte(TYPE.nothing);
    this.depth += order.size;
    value.emit(this.out);
    this.out.byte(OP.brTable).unsigned(cases.length - 1);
    for (const selected of cases) this.out.unsigned(order.get(selected)!);
    const inUse = this.temporariesInUse;
    for (const selected of order.keys()) {
      this.out.byte(OP.end);
      this.depth--;
      body(selected);
      this.temporariesInUse = inUse;
    }
  }

  branch(label: Label): void {
    this.out.byte(OP.br).unsigned(this.depth - label.depth);
  }

  branchIf(test: Value, label: Label): void {
    test.emit(this.out);
    this.out.byte(OP.brIf).unsigned(this.depth - label.depth);
  }

  /** Branches to `labels[value]`. Any larger value takes the last. */
  branchBy(value: Value, labels: readonly Label[]): void {
    value.emit(this.out);
    this.out.byte(OP.brTable).unsigned(labels.length - 1);
    for (const label of labels) this.out.unsigned(this.depth - label.depth);
  }

  return(value?: Input): void {
    if (value !== undefined) toValue(value).emit(this.out);
    this.out.byte(OP.return);
  }

  /** Calls a function that returns nothing. */
  call(callee: Callee, ...inputs: Input[]): void {
    for (const input of inputs) toValue(input).emit(this.out);
    this.out.byte(OP.call).unsigned(callee.index);
  }

  /** Calls a function, and holds its result. */
  resultOf(callee: Callee, ...inputs: Input[]): Value {
    this.call(callee, ...inputs);
    return this.holdResult();
  }

  /** Calls the function at `slot` in the module's table, and holds its result. */
  resultOfSlot(slot: Value, ...inputs: Input[]): Value {
    for (const input of [...inputs, slot]) toValue(input).emit(this.out);
    const type = this.typeIndex({ parameters: inputs.length, returns: true });
    this.out.byte(OP.callIndirect).unsigned(type).byte(0);
    return this.holdResult();
  }

  /** Holds whether any bit of a vector is set. */
  anySet(vector: Vector): Value {
    vector(this.out);
    this.out.byte(SIMD.prefix).byte(SIMD.anySet);
    return this.holdResult();
  }

  /** The body as the code section holds it. A function with a result must have returned before its end. */
  encode(out: ByteWriter, returns: boolean): void {
    out.append(this.declarations()).append(this.out.bytes());
    if (returns) out.byte(OP.unreachable);
    out.byte(OP.end);
  }

  /** The function's entry in the section of branch hints. */
  encodeHints(out: ByteWriter): void {
    const start = this.declarations().length;
    out.unsigned(this.rareBranches.length);
    for (const offset of this.rareBranches) out.unsigned(start + offset).append(UNLIKELY);
  }

  private declarations(): Uint8Array {
    const declared = this.locals - this.parameters;
    return new ByteWriter().byte(1).unsigned(declared).byte(TYPE.i32).bytes();
  }

  private temporary(bits: number): Value {
    const free = ~this.temporariesInUse & (this.temporariesInUse + 1);
    const index = 31 - Math.clz32(free);
    const isReusable = index < REUSABLE_TEMPORARIES;
    if (isReusable) this.temporaries[index] ??= this.locals++;
    const held = new Value(OP.localGet, bits, isReusable ? this.temporaries[index]! : this.locals++);
    this.isTemporary[held.number] = true;
    held.temporaries = isReusable ? free : 0;
    this.temporariesInUse |= held.temporaries;
    return held;
  }

  private holdResult(): Value {
    const result = this.temporary(-1);
    this.out.byte(OP.localSet).unsigned(result.number);
    return result;
  }

  private store(op: number, base: number, index: Input, value: Input): void {
    toValue(index).emit(this.out);
    toValue(value).emit(this.out);
    this.out.byte(op).byte(0).unsigned(base);
  }

  private nest(op: number, body: (label: Label) => void): void {
    const inUse = this.temporariesInUse;
    this.out.byte(op).byte(TYPE.nothing);
    body({ depth: ++this.depth });
    this.depth--;
    this.out.byte(OP.end);
    this.temporariesInUse = inUse;
  }
}
