import { HOOKED } from "../layout.ts";

/** The ports for which `port & mask` is `value`. */
export interface PortPattern {
  readonly mask: number;
  readonly value: number;
}

/** What happens at some ports. The CPU's registers are not up to date inside these functions. */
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

const reads = (handler: PortHandler): boolean => handler.read !== undefined || handler.afterRead !== undefined;
const writes = (handler: PortHandler): boolean => handler.write !== undefined;

/**
 * Every port but FE and 7FFD, which the generated code serves itself. That code calls here only for the ports that
 * the `HOOKED` tables name, so adding a handler recompiles nothing and slows no other port.
 */
export class PortMap {
  private handlers: readonly PortHandler[] = [];
  /** By the port's low byte, filled as ports are used. */
  private readers: (readonly PortHandler[] | undefined)[] = [];
  private writers: (readonly PortHandler[] | undefined)[] = [];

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
    const handlers = this.readers[port & 0xff] ?? this.list(this.readers, reads, port);
    let byte = fromUla;
    let floats = (port & 1) !== 0;
    for (const handler of handlers) {
      const answer = matches(handler, port) ? handler.read?.(port, tstate) : undefined;
      if (answer === undefined) continue;
      byte &= answer;
      floats = false;
    }
    if (floats) byte = this.floatingBus(port, tstate);
    for (const handler of handlers) if (matches(handler, port)) byte = handler.afterRead?.(port, byte, tstate) ?? byte;
    return byte;
  }

  write(port: number, byte: number, tstate: number): void {
    const handlers = this.writers[port & 0xff] ?? this.list(this.writers, writes, port);
    for (const handler of handlers) if (matches(handler, port)) handler.write!(port, byte, tstate);
  }

  private list(lists: PortMap["readers"], wants: typeof reads, port: number): readonly PortHandler[] {
    const low = lowByte(port & 0xff);
    lists[low.value] = this.handlers.filter((handler) => wants(handler) && overlap(handler, low));
    return lists[low.value]!;
  }

  private setHandlers(handlers: readonly PortHandler[]): void {
    const { raw, paging } = this;
    this.handlers = handlers;
    this.readers = new Array(0x100);
    this.writers = new Array(0x100);
    raw.fill(0, HOOKED.read, HOOKED.paging + 1);
    for (const handler of handlers) {
      for (let low = 0; low < 0x100; low++) {
        if ((low ^ handler.value) & handler.mask & 0xff) continue;
        if (reads(handler)) raw[HOOKED.read + low] = 1;
        if (writes(handler)) raw[HOOKED.write + low] = 1;
        if (handler.isContended) raw[HOOKED.contended + low] = 1;
      }
      if (paging && writes(handler) && overlap(handler, paging)) raw[HOOKED.paging] = 1;
    }
  }
}
