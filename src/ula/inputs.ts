import type { CoreMemory } from "../z80/index.ts";
import { type JoystickInput, KEY_ROWS, type Key } from "./keys.ts";
import { EDGES, KEY_READINGS, MOST_EDGES, ULA_CELL } from "./layout.ts";
import type { Model } from "./models.ts";
import { EAR_BIT, MIC_BIT, SPEAKER_BIT } from "./port-bits.ts";

/** A tape's level, and the T-states of one frame at which it flips. */
export interface TapeSignal {
  readonly level: 0 | 1;
  readonly edges: ArrayLike<number>;
}

type StickBits = Readonly<Record<JoystickInput, number>>;

const KEMPSTON_BITS: StickBits = { right: 1, left: 2, down: 4, up: 8, fire: 0x10 };
const TIMEX_BITS: StickBits = { up: 1, down: 2, left: 4, right: 8, fire: 0x80 };
const NEVER = 0x7fff_ffff;
const KEY_POSITIONS: ReadonlyMap<Key, number> = new Map(KEY_ROWS.flat().map((key, index) => [key, index]));

/** What comes in from outside: keys, joysticks and the EAR socket. */
export class Inputs {
  signal: TapeSignal | undefined;
  private isIssue2: boolean = false;
  private readonly rows: Uint8Array = new Uint8Array(KEY_ROWS.length);
  private readonly sticks: JoystickInput[][] = [[], []];

  constructor(
    private readonly model: Model,
    private readonly core: CoreMemory,
  ) {
    this.writeKeyReadings();
    this.setSignal(undefined);
  }

  get issue2(): boolean {
    return this.isIssue2;
  }

  set issue2(issue2: boolean) {
    this.isIssue2 = issue2;
    this.setSignal(undefined);
  }

  get kempston(): number {
    return stickByte(this.sticks[0]!, KEMPSTON_BITS);
  }

  /** The TS2068's sticks, chosen by A8 and A9. */
  timexSticks(port: number): number {
    const pressed = this.sticks.flatMap((inputs, stick) => (port & (0x100 << stick) ? inputs : []));
    return ~stickByte(pressed, TIMEX_BITS) & 0xff;
  }

  setJoystick(inputs: Iterable<JoystickInput>, stick: 0 | 1): void {
    this.sticks[stick] = [...inputs];
  }

  setKeys(keys: Iterable<Key>): void {
    const rows = new Uint8Array(KEY_ROWS.length);
    for (const key of keys) {
      const position = KEY_POSITIONS.get(key)!;
      rows[Math.floor(position / 5)]! |= 1 << (position % 5);
    }
    if (rows.every((row, index) => row === this.rows[index])) return;
    this.rows.set(rows);
    this.writeKeyReadings();
  }

  setSignal(signal: TapeSignal | undefined): void {
    const { core, model } = this;
    const count = Math.min(signal?.edges.length ?? 0, MOST_EDGES);
    this.signal = signal;
    for (let edge = 0; edge < count; edge++) core.set(EDGES + edge * 4, Math.max(signal!.edges[edge]!, 0));
    core.set(EDGES + count * 4, NEVER);
    core.set(ULA_CELL.nextEdge, EDGES);
    core.set(ULA_CELL.earLevel, (signal ? signal.level : model.chip === "scld") ? EAR_BIT : 0);
    const echoes = !signal && model.chip === "ula";
    core.set(ULA_CELL.echoMask, echoes ? SPEAKER_BIT | (this.isIssue2 && model.paging === "none" ? MIC_BIT : 0) : 0);
  }

  /** Each low bit of the port's high byte selects a row, and the rows are ANDed. */
  private writeKeyReadings(): void {
    const readings = this.core.raw.subarray(KEY_READINGS, KEY_READINGS + 0x100);
    readings[0xff] = this.model.chip === "scld" ? 0x1f : 0xbf;
    for (let high = 0xfe; high >= 0; high--) {
      const row = 31 - Math.clz32(~high & 0xff);
      readings[high] = readings[high | (1 << row)]! & ~this.rows[row]!;
    }
  }
}

function stickByte(inputs: readonly JoystickInput[], bits: StickBits): number {
  return inputs.reduce((byte, input) => byte | bits[input], 0);
}
