import type { ByteWriter } from "./byte-writer.ts";
import { OP } from "./opcodes.ts";

export type Input = Operand | number;

const ALL_BITS = -1;

/**
 * Anything that has a 32-bit value, and the arithmetic on it. The methods build expressions and emit nothing.
 * They fold constants and drop bits that cannot matter, so a test of one flag never computes the others.
 */
export abstract class Operand {
  abstract get value(): Value;

  plus(other: Input): Value {
    const a = this.value;
    const b = toValue(other);
    if (a.isConstant) return b.isConstant ? constant(a.number + b.number) : b.plus(a);
    if (b.isConstant && b.number === 0) return a;
    if (b.isConstant && a.op === OP.add && a.right!.isConstant) return a.left!.plus(a.right!.number + b.number);
    return new Value(OP.add, a.bits < 0 || b.bits < 0 ? ALL_BITS : bitsUpTo(a.bits + b.bits), 0, a, b);
  }

  minus(other: Input): Value {
    const b = toValue(other);
    return b.isConstant ? this.plus(-b.number) : new Value(OP.subtract, ALL_BITS, 0, this.value, b);
  }

  times(other: Input): Value {
    return new Value(OP.multiply, ALL_BITS, 0, this.value, toValue(other));
  }

  and(other: Input): Value {
    const a = this.value;
    const b = toValue(other);
    if (b.isConstant) return masked(a, b.number);
    if (a.isConstant) return masked(b, a.number);
    return a === b ? a : new Value(OP.and, a.bits & b.bits, 0, a, b);
  }

  or(other: Input): Value {
    const a = this.value;
    const b = toValue(other);
    if (a.bits === 0 || a === b) return b;
    if (b.bits === 0) return a;
    if (a.isConstant && b.isConstant) return constant(a.number | b.number);
    return new Value(OP.or, a.bits | b.bits, 0, a, b);
  }

  xor(other: Input): Value {
    const a = this.value;
    const b = toValue(other);
    if (a === b) return constant(0);
    if ((a.bits & b.bits) === 0) return a.or(b);
    if (a.isConstant && b.isConstant) return constant(a.number ^ b.number);
    return new Value(OP.xor, a.bits | b.bits, 0, a, b);
  }

  shiftLeft(count: number): Value {
    const a = this.value;
    if (count === 0) return a;
    if (a.isConstant) return constant(a.number << count);
    return new Value(OP.shiftLeft, a.bits << count, 0, a, constant(count));
  }

  /** Unsigned. */
  shiftRight(count: number): Value {
    if (count === 0) return this.value;
    const a = narrowed(this.value, ALL_BITS << count);
    if (a.isConstant) return constant(a.number >>> count);
    if (a !== unshifted(a) && a.right!.number <= count) return a.left!.shiftRight(count - a.right!.number);
    return new Value(OP.shiftRight, a.bits >>> count, 0, a, constant(count));
  }

  /** The low byte as a number from -128 to 127. */
  signed(): Value {
    const a = this.value;
    return a.isConstant ? constant((a.number << 24) >> 24) : new Value(OP.signExtend8, ALL_BITS, 0, a);
  }

  isZero(): Value {
    const a = unshifted(this.value);
    if (a.isConstant) return constant(a.number === 0 ? 1 : 0);
    return a.op === OP.isZero ? a.left!.isNotZero() : new Value(OP.isZero, 1, 0, a);
  }

  isNotZero(): Value {
    const a = unshifted(this.value);
    return a.bits === 1 ? a : a.differsFrom(0);
  }

  equals(other: Input): Value {
    return compared(OP.equal, this.value, toValue(other), (a, b) => a === b);
  }

  differsFrom(other: Input): Value {
    return compared(OP.notEqual, this.value, toValue(other), (a, b) => a !== b);
  }

  /** Unsigned. */
  isBelow(other: Input): Value {
    return compared(OP.below, this.value, toValue(other), (a, b) => a >>> 0 < b >>> 0);
  }

  /** Unsigned. */
  isAtLeast(other: Input): Value {
    return compared(OP.atLeast, this.value, toValue(other), (a, b) => a >>> 0 >= b >>> 0);
  }

  /** `this ? ifTrue : ifFalse`, with both sides computed. */
  choose(ifTrue: Input, ifFalse: Input): Value {
    const test = this.value;
    const [a, b] = [toValue(ifTrue), toValue(ifFalse)];
    if (test.isConstant) return test.number === 0 ? b : a;
    return new Value(OP.select, a.bits | b.bits, 0, a, b, test);
  }
}

/** An expression. It reads its locals and memory when it is emitted, not when it is built. */
export class Value extends Operand {
  readonly isConstant: boolean;
  /** A bit for each of its function's reusable temporaries that it reads. */
  temporaries: number;

  constructor(
    readonly op: number,
    /** The bits that may be set. */
    readonly bits: number,
    /** A constant, a local's index or a load's offset. */
    readonly number: number,
    readonly left?: Value,
    readonly right?: Value,
    /** The test of a select. For a load, a cheaper expression for the bits that it can set. */
    readonly third?: Value,
  ) {
    super();
    this.isConstant = op === OP.constant;
    this.temporaries = left ? left.temporaries | (right?.temporaries ?? 0) | (third?.temporaries ?? 0) : 0;
  }

  get value(): Value {
    return this;
  }

  emit(out: ByteWriter): void {
    this.left?.emit(out);
    this.right?.emit(out);
    if (this.op === OP.select) this.third!.emit(out);
    out.byte(this.op);
    if (this.isConstant) out.signed(this.number);
    else if (this.op === OP.localGet) out.unsigned(this.number);
    else if (this.op >= OP.load32 && this.op <= OP.load16) out.byte(0).unsigned(this.number);
  }
}

export function constant(number: number): Value {
  return new Value(OP.constant, number | 0, number | 0);
}

export function toValue(input: Input): Value {
  return typeof input === "number" ? constant(input) : input.value;
}

export function load8(base: number, index: Input = 0): Value {
  return new Value(OP.load8, 0xff, base, toValue(index));
}

export function load16(base: number, index: Input = 0): Value {
  return new Value(OP.load16, 0xffff, base, toValue(index));
}

export function load32(base: number, index: Input = 0, bits: number = ALL_BITS): Value {
  return new Value(OP.load32, bits, base, toValue(index));
}

/**
 * A byte from a table that never changes, and in which only `bits` are ever set.
 * `shortcut` computes some of those bits directly; a use that needs no others skips the look-up.
 */
export function lookUp(table: number, index: Value, bits: number, shortcut?: Value): Value {
  return new Value(OP.load8, bits, table, index, undefined, shortcut);
}

function bitsUpTo(highest: number): number {
  return highest > 0x7fffffff ? ALL_BITS : ALL_BITS >>> Math.clz32(highest);
}

function compared(op: number, a: Value, b: Value, holds: (a: number, b: number) => boolean): Value {
  return a.isConstant && b.isConstant ? constant(holds(a.number, b.number) ? 1 : 0) : new Value(op, 1, 0, a, b);
}

/** A value that is zero exactly when this one is. */
function unshifted(value: Value): Value {
  const losesNothing = value.op === OP.shiftLeft && value.bits >>> value.right!.number === value.left!.bits;
  return losesNothing ? value.left! : value;
}

/** A value that agrees with this one on the `wanted` bits, without the parts that only make the others. */
function narrowed(value: Value, wanted: number): Value {
  const needed = value.bits & wanted;
  if (needed === 0) return constant(0);
  if (value.op === OP.or) {
    const left = narrowed(value.left!, wanted);
    const right = narrowed(value.right!, wanted);
    return left === value.left && right === value.right ? value : left.or(right);
  }
  if (value.op === OP.and && value.right!.isConstant) {
    const mask = value.right!.number;
    const left = narrowed(value.left!, wanted & mask);
    return left === value.left ? value : masked(left, mask);
  }
  if (value.op === OP.load8 && value.third && (needed & ~value.third.bits) === 0) return narrowed(value.third, wanted);
  return value;
}

function masked(value: Value, mask: number): Value {
  const part = narrowed(value, mask);
  if ((part.bits & ~mask) === 0) return part;
  if (part.isConstant) return constant(part.number & mask);
  if (part.op === OP.and && part.right!.isConstant) return masked(part.left!, part.right!.number & mask);
  return new Value(OP.and, part.bits & mask, 0, part, constant(mask));
}
