import type { Device, DeviceContext, DeviceType } from "./device.ts";
import type { PortHandler } from "./port-map.ts";
import type { Printer } from "./printer.ts";
import type { Timer } from "./scheduler.ts";

interface SerialState {
  /** The bits of the byte so far, from its start bit up, and how many those are. */
  bits: number;
  count: number;
  due: number | undefined;
}

/** The bit of the AY's port A that carries data out. */
const DATA_LINE = 0x08;
/** A start bit, eight of data and a stop bit. */
const BITS = 10;
/** More T-states than a bit takes at 110 baud, and fewer than a frame: a tune that writes to port A prints nothing. */
const LONGEST_BIT = 40_000;

/** The 128K's RS232 output. Its drivers write the AY's port A once for each bit, so the baud rate need not be known. */
export class SerialPort implements Device<SerialState> {
  readonly ports: readonly PortHandler[] = [];
  private readonly timer: Timer;
  private bits: number = 0;
  private count: number = 0;

  constructor(private readonly context: DeviceContext) {
    this.timer = context.timer(() => this.reset());
  }

  /** The AY's port A has been written. */
  drive(pins: number, tstate: number): void {
    const bit = pins & DATA_LINE ? 1 : 0;
    if (this.count === 0 && bit) return;
    this.bits |= bit << this.count++;
    this.timer.due = tstate + LONGEST_BIT;
    if (this.count < BITS) return;
    if (bit) this.context.reach<Printer>("printer")?.receive((this.bits >> 1) & 0xff);
    this.reset();
  }

  reset(): void {
    this.restore({ bits: 0, count: 0, due: undefined });
  }

  capture(): SerialState {
    return { bits: this.bits, count: this.count, due: this.timer.due };
  }

  restore({ bits, count, due }: SerialState): void {
    this.bits = bits;
    this.count = count;
    this.timer.due = due;
  }
}

export const serialPort: DeviceType<SerialState> = { create: (context) => new SerialPort(context) };
