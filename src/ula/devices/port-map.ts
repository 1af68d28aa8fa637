import { HOOKED } from "../layout.ts";

/** The ports for which `port & mask` is `value`. */
export interface PortPattern {
  readonly mask: number;
  readonly value: number;
}

/** What happens at some ports. Its functions are called without it as `this`. The CPU's registers are not up to date inside them. */
export interface PortHandler extends PortPattern {
  /** It is part of the ULA, so the CPU waits for it as for port FE. */
  readonly isContended?: boolean;
  /** The byte that it puts on the bus, if any. The answers of several are ANDed; with none, the bus floats. */
  read?(port: number, tstate: number): number | undefined;
  /** Sees the byte that a read has come to, and may give another in its place. */
  afterRead?(port: number, byte: number, tstate: number): number | undefined;
  write?(port: number, byte: number, tstate: number): void;
}

export const lowByte = (value: number): PortPattern => ({ mask: 0x00ff, value });
export const exactly = (value: number): PortPattern => ({ mask: 0xffff, value });

export function matches({ mask, value }: PortPattern, port: number): boolean {
  return (port & mask) === value;
}

function overlap(one: PortPattern, other: PortPattern): boolean {
  return (one.mask & other.mask & (one.value ^ other.value)) === 0;
}

type Role = "read" | "afterRead" | "write";

/** One function of a handler. They all have this one shape, which keeps the loops over them quick. */
interface Call<Kind extends Role> extends PortPattern {
  readonly call: NonNullable<PortHandler[Kind]>;
}

/** Those that have one low byte. */
type Calls = { readonly [Kind in Role]: readonly Call<Kind>[] };

/**
 * Every port but FE and 7FFD, which the generated code serves itself. That code calls here only for the ports that
 * the `HOOKED` tables name, so adding a handler recompiles nothing and slows no other port.
 */
export class PortMap {
  private handlers: readonly PortHandler[] = [];
  /** By the port's low byte, filled as ports are used. */
  private calls: (Calls | undefined)[] = [];

  constructor(
    private readonly raw: Uint8Array,
    private readonly paging: PortPattern | undefined,
    private readonly floatingBus: (port: number, tstate: number) => number,
  ) {}

  /** Gives the function that takes them away again. */
  add(handlers: readonly PortHandler[]): () => void {
    this.setHandlers([...this.handlers, ...handlers]);
    return (): void => this.setHandlers(this.handlers.filter((handler) => !handlers.includes(handler)));
  }

  /** `fromUla` is port FE's answer, or FF if the port is not its. */
  read(port: number, fromUla: number, tstate: number): number {
    const { read, afterRead } = this.calls[port & 0xff] ?? this.listCalls(port & 0xff);
    let byte = fromUla;
    let floats = (port & 1) !== 0;
    for (let index = 0; index < read.length; index++) {
      const { mask, value, call } = read[index]!;
      const answer = (port & mask) === value ? call(port, tstate) : undefined;
      if (answer === undefined) continue;
      byte &= answer;
      floats = false;
    }
    if (floats) byte = this.floatingBus(port, tstate);
    for (let index = 0; index < afterRead.length; index++) {
      const { mask, value, call } = afterRead[index]!;
      if ((port & mask) === value) byte = call(port, byte, tstate) ?? byte;
    }
    return byte;
  }

  write(port: number, byte: number, tstate: number): void {
    const { write } = this.calls[port & 0xff] ?? this.listCalls(port & 0xff);
    for (let index = 0; index < write.length; index++) {
      const { mask, value, call } = write[index]!;
      if ((port & mask) === value) call(port, byte, tstate);
    }
  }

  private listCalls(low: number): Calls {
    const handlers = this.handlers.filter((handler) => overlap(handler, lowByte(low)));
    const list = <Kind extends Role>(role: Kind): Call<Kind>[] =>
      handlers.flatMap(({ mask, value, [role]: call }) => (call ? [{ mask, value, call }] : []));
    this.calls[low] = { read: list("read"), afterRead: list("afterRead"), write: list("write") };
    return this.calls[low];
  }

  private setHandlers(handlers: readonly PortHandler[]): void {
    const { raw, paging } = this;
    this.handlers = handlers;
    this.calls = new Array(0x100);
    raw.fill(0, HOOKED.read, HOOKED.paging + 1);
    for (const handler of handlers) {
      for (let low = 0; low < 0x100; low++) {
        if ((low ^ handler.value) & handler.mask & 0xff) continue;
        if (handler.read || handler.afterRead) raw[HOOKED.read + low] = 1;
        if (handler.write) raw[HOOKED.write + low] = 1;
        if (handler.isContended) raw[HOOKED.contended + low] = 1;
      }
      if (paging && handler.write && overlap(handler, paging)) raw[HOOKED.paging] = 1;
    }
  }
}
