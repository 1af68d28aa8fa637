import { JszxError } from "../errors.ts";
import { BANK_SIZE, MODELS, PALETTE_SIZE, powerOnState } from "../ula/index.ts";
import { copy, textAt } from "./bytes.ts";
import { damaged } from "./errors.ts";
import type { ReadOptions, Snapshot } from "./types.ts";

const BITMAP_SIZE: number = 6144;
const STANDARD_SIZE: number = 6912;
/** Timex screens are both display files. A hi-res one ends with the value of port FF. */
const HI_COLOUR_SIZE: number = 2 * BITMAP_SIZE;
const HI_RES_SIZE: number = HI_COLOUR_SIZE + 1;
const SIZES: readonly number[] = [STANDARD_SIZE, HI_COLOUR_SIZE, HI_RES_SIZE];
const SECOND_DISPLAY_FILE: number = 0x2000;
const TIMEX_MODE = { hiColour: 0x02, hiRes: 0x06, ink: 0x38 } as const;

const PLUS3DOS: string = "PLUS3DOS";
const PLUS3DOS_HEADER_SIZE: number = 128;
const BLACK_ON_WHITE: number = 0x38;
const WHITE: number = 7;
/** The CPU waits here for ever, in the printer buffer, with its stack at the buffer's end. */
const PARKED = { halt: 0x5b00, stack: 0x5c00 } as const;
const HALT: number = 0x76;

function pictureOf(bytes: Uint8Array): Uint8Array {
  return textAt(bytes, 0, PLUS3DOS.length) === PLUS3DOS ? bytes.subarray(PLUS3DOS_HEADER_SIZE) : bytes;
}

/** A ULAplus screen has its palette after the picture. */
function hasPalette(bytes: Uint8Array): boolean {
  return SIZES.includes(pictureOf(bytes).length - PALETTE_SIZE);
}

export function hasScreenSize(bytes: Uint8Array): boolean {
  return SIZES.includes(pictureOf(bytes).length) || hasPalette(bytes);
}

/** The picture, on a machine that is halted so that nothing draws over it. */
export function readScr(bytes: Uint8Array, options: ReadOptions): Snapshot {
  const picture = pictureOf(bytes).subarray(0, hasPalette(bytes) ? -PALETTE_SIZE : undefined);
  if (!hasScreenSize(bytes) && picture.length !== BITMAP_SIZE) {
    throw damaged("scr", `it has ${picture.length} bytes, and a whole one has ${STANDARD_SIZE}`);
  }
  const isTimex = picture.length > STANDARD_SIZE;
  const state = powerOnState(options.machine ?? (isTimex ? "tc2048" : "48"));
  const model = MODELS[state.model];
  if (isTimex && model.chip !== "scld") {
    throw new JszxError(`This is a Timex screen, which the ${model.name} cannot show. Choose the TC2048 or TS2068.`);
  }
  const ram = state.ram[5]!;
  ram.fill(BLACK_ON_WHITE, BITMAP_SIZE, STANDARD_SIZE);
  ram.set(picture.subarray(0, isTimex ? BITMAP_SIZE : STANDARD_SIZE));
  if (isTimex) {
    ram.set(picture.subarray(BITMAP_SIZE, HI_COLOUR_SIZE), SECOND_DISPLAY_FILE);
    const port = picture[HI_COLOUR_SIZE];
    state.ports.ff = port === undefined ? TIMEX_MODE.hiColour : TIMEX_MODE.hiRes | (port & TIMEX_MODE.ink);
  }
  ram[PARKED.halt % BANK_SIZE] = HALT;
  Object.assign(state.cpu, { pc: PARKED.halt + 1, sp: PARKED.stack, halted: true });
  state.ports.fe = WHITE;
  if (hasPalette(bytes)) {
    state.devices = {
      ulaplus: { selected: 0, mode: 1, palette: copy(bytes, bytes.length - PALETTE_SIZE, PALETTE_SIZE) },
    };
  }
  return { kind: "scr", state, notes: [] };
}
