import { hasUsr0Mode } from "../machine/index.ts";
import type { Board } from "../ula/index.ts";
import { BANK_M } from "./basic-clues.ts";
import { canStandIn, type Hardware, hardwareAt, PAGING, type Use } from "./ports.ts";

const [PRINTER_PORT, KEMPSTON_PORT, TIMEX_AY_DATA, SINCLAIR_PORTS] = [0xfb, 0x1f, 0xf6, 0xfd];
const TIMEX_VIDEO_PORT: number = 0xff;
const TIMEX_PAGING_PORT: number = 0xf4;
const BANK_BITS: number = 7;
/** The banks that 128 BASIC itself pages in. */
const EDITOR_BANKS: readonly number[] = [0, 7];
const PRINTER_MOTOR_OFF: number = 4;
const [AY_VOLUMES, AY_AFTER_VOLUMES] = [8, 11];

/** Notes the hardware that a running program uses or tries to use. */
export class PortLog {
  /** What it has asked for through ports that this model may lack. */
  readonly hardware: Set<Hardware> = new Set();
  readonly uses: Set<Use> = new Set();
  /** BASIC went on to LOAD with a bank paged that BANK_M does not name, which 128 BASIC would undo. */
  needsUsr0: boolean = false;
  #bank: number = 0;
  readonly #board: Board;

  constructor(board: Board) {
    this.#board = board;
  }

  /** Gives the functions that stop it. */
  start(): (() => void)[] {
    const board: Board = this.#board;
    // A model's own ROM pages all the time, which says nothing of the program.
    const ports: number[] = [TIMEX_VIDEO_PORT, TIMEX_AY_DATA];
    if (!hasUsr0Mode(board.model.id)) ports.push(SINCLAIR_PORTS);
    if (board.model.basic !== "ts2068") ports.push(TIMEX_PAGING_PORT);
    const onRead = (lowByte: number, isJoystick: (port: number) => boolean): (() => void) =>
      board.hookPorts({
        lowByte,
        read: (port, value) => {
          if ((port & 0xff) === lowByte && isJoystick(port)) this.uses.add("joystick");
          return value;
        },
      });
    return [
      ...ports.map((lowByte) =>
        board.hookPorts({ lowByte, write: (port, value) => (port & 0xff) === lowByte && this.#written(port, value) }),
      ),
      board.hookPorts({
        lowByte: PRINTER_PORT,
        write: (port, value) =>
          (port & 0xff) === PRINTER_PORT && !(value & PRINTER_MOTOR_OFF) && this.uses.add("printer"),
      }),
      onRead(KEMPSTON_PORT, () => true),
      onRead(TIMEX_AY_DATA, (port) => port >> 8 === 1 || port >> 8 === 2),
    ];
  }

  /** Looks at what the model's own hardware is doing. */
  sample(): void {
    const board: Board = this.#board;
    if (!hasUsr0Mode(board.model.id)) return;
    const { ports, ay } = board.capture();
    if (!EDITOR_BANKS.includes(ports.p7ffd & BANK_BITS)) this.uses.add("128K memory");
    if (ay.registers.subarray(AY_VOLUMES, AY_AFTER_VOLUMES).some(Boolean)) this.uses.add("AY sound");
  }

  basicLoads(): void {
    this.needsUsr0 ||= this.#bank !== 0 && this.#bank !== (this.#board.peek(BANK_M) & BANK_BITS);
  }

  #written(port: number, value: number): void {
    const hardware: Hardware | undefined = hardwareAt(port, value);
    if (port >> 15 === 0 && (port & 0xff) === SINCLAIR_PORTS) this.#bank = hardware === PAGING ? value & BANK_BITS : 0;
    if (!hardware) return;
    this.hardware.add(hardware);
    if (hardware.use && canStandIn(this.#board.model.id, hardware.model)) this.uses.add(hardware.use);
  }
}
