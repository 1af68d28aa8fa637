import { LATCH } from "../layout.ts";
import type { BoardState } from "../state.ts";
import type { Device, DeviceContext, DeviceType } from "./device.ts";
import { lowByte, type PortHandler, type PortPattern } from "./port-map.ts";
import type { SerialPort } from "./serial-port.ts";

const MASKS = [0xff, 0x0f, 0xff, 0x0f, 0xff, 0x0f, 0x1f, 0xff, 0x1f, 0x1f, 0x1f, 0xff, 0xff, 0x0f, 0xff, 0xff];
const MIXER = 7;
const PORT_A = 14;
/** What a 128K's keypad and serial lines leave on port A. */
const IDLE_PINS = 0xbf;
const FFFD: PortPattern = { mask: 0xc002, value: 0xc000 };
const BFFD: PortPattern = { mask: 0xc002, value: 0x8000 };

type AyState = BoardState["ay"];

/** How a model has wired the chip. */
interface Wiring {
  readonly select: PortPattern;
  readonly write: PortPattern;
  readonly read: PortPattern;
  /** What the outside world puts on port A. */
  pins(context: DeviceContext, port: number): number;
}

/** The AY-3-8912 as the CPU sees it. What it sounds like is worked out later, from the journal. */
class Ay implements Device<AyState> {
  readonly ports: readonly PortHandler[];
  /** The top four bits are a chip select: with an address of 16 or more, the chip neither listens nor answers. */
  private selected: number = 0;
  private readonly values: Uint8Array;

  constructor(
    private readonly context: DeviceContext,
    wiring: Wiring,
  ) {
    this.values = context.latches.subarray(LATCH.ay, LATCH.ay + MASKS.length);
    const select = (_port: number, byte: number): void => {
      this.selected = byte;
    };
    this.ports = [
      { ...wiring.select, write: select },
      { ...wiring.write, write: (_port, byte, tstate) => this.write(byte, tstate) },
      { ...wiring.read, read: (port) => this.read(wiring.pins(context, port)) },
    ];
  }

  reset(): void {
    this.selected = 0;
    this.values.fill(0);
  }

  capture(): AyState {
    return { selected: this.selected, registers: this.values.slice() };
  }

  restore({ selected, registers }: AyState): void {
    this.selected = selected & 0xff;
    this.values.set(registers);
  }

  private write(byte: number, tstate: number): void {
    const { selected } = this;
    if (selected < MASKS.length) this.context.latch(LATCH.ay + selected, byte & MASKS[selected]!, tstate);
    if (selected === PORT_A) this.context.reach<SerialPort>("serial-port")?.drive(byte, tstate);
  }

  private read(pins: number): number {
    const { selected, values } = this;
    if (selected >= MASKS.length) return 0xff;
    if (selected < PORT_A) return values[selected]!;
    const isOutput = values[MIXER]! & (selected === PORT_A ? 0x40 : 0x80);
    return (isOutput ? values[selected]! : 0xff) & (selected === PORT_A ? pins : 0xff);
  }
}

function wired(wiring: Wiring): DeviceType<AyState> {
  return {
    create: (context) => new Ay(context, wiring),
    slot: { read: (board) => board.ay, write: (board, ay) => Object.assign(board, { ay }) },
  };
}

const SINCLAIR: Wiring = { select: FFFD, write: BFFD, read: FFFD, pins: () => IDLE_PINS };

export const sinclairAy: DeviceType<AyState> = wired(SINCLAIR);
/** The +2A reads at BFFD as well. */
export const amstradAy: DeviceType<AyState> = wired({ ...SINCLAIR, read: { mask: 0x8002, value: 0x8000 } });
/** The 2068's has its joysticks on port A. */
export const timexAy: DeviceType<AyState> = wired({
  select: lowByte(0xf5),
  write: lowByte(0xf6),
  read: lowByte(0xf6),
  pins: ({ inputs }, port) => inputs.timexSticks(port),
});
