import { hasUsr0Mode } from "../machine/index.ts";
import type { Board } from "../ula/index.ts";
import { BANK_M } from "./basic-clues.ts";
import type { Extension } from "./extensions.ts";
import { canStandIn, type Hardware, hardwareAt, PAGING, type Use } from "./ports.ts";

const [PRINTER_PORT, KEMPSTON_PORT, TIMEX_AY_DATA, SINCLAIR_PORTS] = [0xfb, 0x1f, 0xf6, 0xfd];
const TIMEX_VIDEO_PORT: number = 0xff;
const TIMEX_PAGING_PORT: number = 0xf4;
const BANK_BITS: number = 7;
/** The banks that 128 BASIC itself pages in. */
const EDITOR_BANKS: readonly number[] = [0, 7];
const PRINTER_MOTOR_OFF: number = 4;
const [AY_VOLUMES, AY_AFTER_VOLUMES] = [8, 11];

/** The ports of later machines and add-ons, which we do not have. Each pair chooses a register and then writes it. */
const ZX_UNO = { select: 0xfc3b, data: 0xfd3b, screenMode: 0x40 } as const;
const ULAPLUS = { select: 0xbf3b, data: 0xff3b, screenMode: 0x40, linearModes: [3, 5, 7, 9] } as const;
const NEXT = { select: 0x243b, layer2: 0x123b, layer2Shown: 2 } as const;
const SPECTRA_MODE: number = 0x7fdf;

/** Notes the hardware that a running program uses or tries to use. */
export class PortLog {
  /** What it has asked for through ports that this model may lack. */
  readonly hardware: Set<Hardware> = new Set();
  readonly uses: Set<Use> = new Set();
  /** BASIC went on to LOAD with a bank paged that BANK_M does not name, which 128 BASIC would undo. */
  needsUsr0: boolean = false;
  /** A machine whose screen mode it has switched on, so that what we show is not its picture. */
  screenMode: Extension | undefined;
  /** A machine whose ports it has written to. Programs that merely look for one do that too. */
  computer: Extension | undefined;
  readonly #lastWritten: Map<number, number> = new Map();
  #bank: number = 0;
  #isJoystickRead: boolean = false;
  readonly #board: Board;

  constructor(board: Board) {
    this.#board = board;
  }

  get hasPalette(): boolean {
    return this.#lastWritten.has(ULAPLUS.data);
  }

  /** Gives the functions that stop it. */
  start(): (() => void)[] {
    const board: Board = this.#board;
    // A model's own ROM pages all the time, and silences the sound chip, which says nothing of the program.
    const ports: number[] = [TIMEX_VIDEO_PORT, NEXT.select & 0xff, SPECTRA_MODE & 0xff];
    if (!hasUsr0Mode(board.model.id)) ports.push(SINCLAIR_PORTS);
    if (board.model.basic !== "ts2068") ports.push(TIMEX_PAGING_PORT, TIMEX_AY_DATA);
    const onRead = (lowByte: number, isJoystick: (port: number) => boolean): (() => void) =>
      board.hookPorts({
        lowByte,
        read: (port, value) => {
          if ((port & 0xff) === lowByte && isJoystick(port)) {
            this.uses.add("joystick");
            this.#isJoystickRead = true;
          }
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
    if (board.model.sound === "beeper") return;
    const { ports, ay } = board.capture();
    if (!EDITOR_BANKS.includes(ports.p7ffd & BANK_BITS)) this.uses.add("128K memory");
    if (ay.registers.subarray(AY_VOLUMES, AY_AFTER_VOLUMES).some(Boolean)) this.uses.add("AY sound");
  }

  /** Whether it has read a joystick since this was last asked. */
  hasReadJoystick(): boolean {
    const isRead: boolean = this.#isJoystickRead;
    this.#isJoystickRead = false;
    return isRead;
  }

  basicLoads(): void {
    this.needsUsr0 ||= this.#bank !== 0 && this.#bank !== (this.#board.peek(BANK_M) & BANK_BITS);
  }

  #writtenForLater(port: number, value: number): void {
    const last: Map<number, number> = this.#lastWritten.set(port, value);
    const setMode = (isOn: boolean, name: string): void => {
      this.screenMode = isOn ? { name } : undefined;
    };
    if (port === ZX_UNO.select) this.computer = { name: "a ZX-Uno" };
    else if (port === NEXT.select) this.computer = { name: "a ZX Spectrum Next" };
    else if (port === NEXT.layer2)
      setMode((value & NEXT.layer2Shown) !== 0, "a ZX Spectrum Next, for its Layer 2 screen");
    else if (port === SPECTRA_MODE) setMode(value !== 0, "a SPECTRA interface, for its screen modes");
    else if (port === ZX_UNO.data && last.get(ZX_UNO.select) === ZX_UNO.screenMode) {
      setMode(value !== 0, "a ZX-Uno, for its Radastan screen mode");
    } else if (port === ULAPLUS.data && last.get(ULAPLUS.select) === ULAPLUS.screenMode) {
      setMode(
        ULAPLUS.linearModes.some((mode) => mode === value),
        "the Radastan or another linear screen mode, which ULAplus lacks",
      );
    }
  }

  #written(port: number, value: number): void {
    if (port === SPECTRA_MODE || (port & 0xff) === (NEXT.select & 0xff)) this.#writtenForLater(port, value);
    const hardware: Hardware | undefined = hardwareAt(port, value);
    if (port >> 15 === 0 && (port & 0xff) === SINCLAIR_PORTS) this.#bank = hardware === PAGING ? value & BANK_BITS : 0;
    if (!hardware) return;
    this.hardware.add(hardware);
    if (hardware.use && canStandIn(this.#board.model.id, hardware.model)) this.uses.add(hardware.use);
  }
}
