import type { Device, DeviceContext, DeviceType } from "./device.ts";
import { lowByte, type PortHandler } from "./port-map.ts";
import { Roll } from "./roll.ts";
import type { Timer } from "./scheduler.ts";

/** All that has been printed since the paper was last torn off. Never change it: states share these bytes. */
export interface Printout {
  /** From a ZX Printer or TS2040: 32 bytes for each row of dots, with the leftmost dot in the top bit. */
  readonly dots: Uint8Array;
  /** The bytes that a 128K has sent to its serial or parallel port. */
  readonly sent: Uint8Array;
}

interface Head {
  motor: boolean;
  stylus: boolean;
  /** The next dot of the row, or `OFF_PAPER`. */
  column: number;
  /** The two latches that a program waits for, and that any write clears. */
  rowStarted: boolean;
  dotDue: boolean;
}

export interface PrinterState extends Printout {
  head: Head;
  row: Uint8Array;
  due: number | undefined;
}

export const PAPER_ROW_BYTES = 32;
const PAPER_DOTS = 8 * PAPER_ROW_BYTES;
/** The roll holds this many lines of text, from either kind of printer. */
export const PAPER_LINES_KEPT = 16_384;
const MOST_DOT_BYTES = PAPER_LINES_KEPT * PAPER_DOTS;
/** Eighty columns, a return and a line feed. */
const MOST_SENT_BYTES = PAPER_LINES_KEPT * 82;

const PORT = lowByte(0xfb);
const OUT = { stop: 0x04, stylus: 0x80 } as const;
/** Bit 6 is low, which says that a printer is there. */
const IN = { idle: 0x3e, dotDue: 0x01, rowStarted: 0x80 } as const;
const OFF_PAPER = -1;
const AT_REST: Head = { motor: false, stylus: false, column: OFF_PAPER, rowStarted: false, dotDue: false };
/** T-states between two rows, and how long the stylus waits for a dot before it finishes the row by itself. */
const ROW_GAP = 10_000;
const PATIENCE = 20_000;

/**
 * The ZX Printer and the TS2040, which have the same port, and whatever is on a 128K's serial or parallel port.
 * The stylus keeps in step with the program, one dot for each write, so no driver is too slow or too quick for it.
 */
export class Printer implements Device<PrinterState, "tear-off"> {
  readonly ports: readonly PortHandler[];
  private readonly dots: Roll = new Roll(MOST_DOT_BYTES);
  private readonly sent: Roll = new Roll(MOST_SENT_BYTES);
  private readonly row: Uint8Array = new Uint8Array(PAPER_ROW_BYTES);
  private readonly timer: Timer;
  private head: Head = { ...AT_REST };

  constructor(private readonly context: DeviceContext) {
    this.timer = context.timer((due) => this.endRow(due));
    this.ports = [
      { ...PORT, read: (_, tstate) => this.read(tstate), write: (_, byte, tstate) => this.write(byte, tstate) },
    ];
  }

  get printout(): Printout {
    return { dots: this.dots.bytes, sent: this.sent.bytes };
  }

  /** Takes a byte from the serial or the parallel port. */
  receive(byte: number): void {
    this.print(this.sent, [byte]);
  }

  reset(): void {
    this.head = { ...AT_REST };
    this.row.fill(0);
    this.timer.due = undefined;
  }

  capture(): PrinterState {
    return { ...this.printout, head: { ...this.head }, row: this.row.slice(), due: this.timer.due };
  }

  restore({ dots, sent, head, row, due }: PrinterState): void {
    this.dots.bytes = dots;
    this.sent.bytes = sent;
    this.head = { ...head, column: Math.max(OFF_PAPER, head.column) };
    this.row.set(row);
    this.timer.due = due;
  }

  input(): void {
    this.dots.bytes = this.sent.bytes = new Uint8Array();
    this.context.announce();
  }

  private read(tstate: number): number {
    const { head, timer } = this;
    if (head.column !== OFF_PAPER) head.dotDue = true;
    else if (head.motor && timer.due === undefined) {
      head.column = 0;
      head.rowStarted = true;
      timer.due = tstate + PATIENCE;
    }
    return IN.idle | (head.rowStarted ? IN.rowStarted : 0) | (head.dotDue ? IN.dotDue : 0);
  }

  private write(byte: number, tstate: number): void {
    const { head } = this;
    head.stylus = (byte & OUT.stylus) !== 0;
    head.motor = !(byte & OUT.stop);
    if (head.dotDue && head.motor) {
      this.burnDot();
      this.timer.due = tstate + PATIENCE;
    }
    head.rowStarted = head.dotDue = false;
    if (!head.motor || head.column >= PAPER_DOTS) this.endRow(tstate);
  }

  private burnDot(): void {
    const { head } = this;
    if (head.stylus) this.row[head.column >> 3]! |= 0x80 >> (head.column & 7);
    head.column++;
  }

  private endRow(tstate: number): void {
    const { head } = this;
    if (head.column === OFF_PAPER) return;
    while (head.motor && head.column < PAPER_DOTS) this.burnDot();
    if (head.column > 0) this.print(this.dots, this.row);
    this.row.fill(0);
    head.column = OFF_PAPER;
    head.dotDue = false;
    this.timer.due = tstate + ROW_GAP;
  }

  private print(roll: Roll, bytes: ArrayLike<number>): void {
    const isKept = roll.add(bytes);
    this.context.announce(isKept ? undefined : "The printer's roll is full, so nothing more is kept. Tear it off.");
  }
}

export const printer: DeviceType<PrinterState> = {
  create: (context) => new Printer(context),
  wantedAt: () => (["read", "write"] as const).map((on) => ({ ...PORT, on })),
};
