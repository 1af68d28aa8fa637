import { readTapeImage, TapeError } from "../tape/index.ts";
import { BANK_SIZE, MODELS } from "../ula/index.ts";
import { getLong, getWord, textAt } from "./bytes.ts";
import { damaged, notEmulated } from "./errors.ts";
import { leftOut } from "./hardware.ts";
import { type Chunk, findBody, inflate } from "./szx-chunks.ts";
import type { Snapshot } from "./types.ts";

// What an SZX may hold besides the machine: its own ROM, a cartridge, a tape, and add-ons that we lack.

const ROM = { flags: 0, size: 2, data: 6, zlib: 1 } as const;
const CARTRIDGE_DATA: number = 4;
const TAPE = { block: 0, flags: 2, size: 4, extension: 12, data: 28, embedded: 1, zlib: 2 } as const;
const LARGEST_TAPE: number = 64 * 1024 * 1024;

interface AddOn {
  /** With its article. */
  readonly name: string;
  /** A flag in its first byte without which it is not plugged in. */
  readonly attached?: number;
  /** The flag that says that its ROM is paged in, and so is running the machine. */
  readonly paged?: { readonly at: number; readonly flag: number; readonly rom: string };
}

const ADD_ONS: Readonly<Record<string, AddOn>> = {
  "IF1\0": { name: "an Interface 1", attached: 1, paged: { at: 0, flag: 4, rom: "Interface 1's ROM" } },
  B128: { name: "a Beta Disk interface", attached: 1, paged: { at: 0, flag: 4, rom: "TR-DOS" } },
  PLSD: { name: "a +D", paged: { at: 0, flag: 1, rom: "a +D's ROM" } },
  OPUS: { name: "an Opus Discovery", paged: { at: 0, flag: 1, rom: "an Opus Discovery's ROM" } },
  MFCE: { name: "a Multiface", paged: { at: 1, flag: 1, rom: "a Multiface ROM" } },
  MDRV: { name: "a Microdrive cartridge" },
  BDSK: { name: "a TR-DOS disk" },
  PDSK: { name: "a +D disk" },
  ODSK: { name: "an Opus disk" },
  "DSK\0": { name: "a +3 disk" },
  DIDE: { name: "a DivIDE" },
  DMMC: { name: "a DivMMC" },
  ZMMC: { name: "a ZXMMC" },
  SIDE: { name: "a simple IDE interface" },
  ZXAT: { name: "a ZXATASP" },
  ZXCF: { name: "a ZXCF" },
  SNET: { name: "a Spectranet" },
  "LEC\0": { name: "an LEC memory extension" },
  COVX: { name: "a Covox" },
  DRUM: { name: "a SpecDrum" },
  "GS\0\0": { name: "a General Sound card" },
  USPE: { name: "a Currah µSpeech" },
};

/** An add-on that is only plugged in is left out, with a note. */
export function checkAddOns(chunks: readonly Chunk[], { notes }: Snapshot): void {
  const names: string[] = [];
  for (const [tag, { name, attached, paged }] of Object.entries(ADD_ONS)) {
    const body = findBody(chunks, tag, paged ? paged.at + 1 : 0);
    if (paged && body && body[paged.at]! & paged.flag) throw notEmulated(`a machine that is running ${paged.rom}`);
    if (body && (!attached || body[0]! & attached)) names.push(name);
  }
  if (names.length > 0) notes.push(leftOut(names));
}

/** A ROM of the snapshot's own, or an Interface 2 cartridge, which takes the place of every ROM. */
export function readRoms(chunks: readonly Chunk[], snapshot: Snapshot): void {
  const { romSizes, name } = MODELS[snapshot.state.model];
  const cartridge = findBody(chunks, "IF2R", CARTRIDGE_DATA);
  const own = findBody(chunks, "ROM\0", ROM.data);
  if (cartridge) {
    const image = inflate(cartridge.subarray(CARTRIDGE_DATA), BANK_SIZE);
    if (image?.length !== BANK_SIZE) throw damaged("szx", "its cartridge does not unpack to 16K");
    snapshot.roms = romSizes.map((size) => image.slice(0, size));
  } else if (own) {
    const size = romSizes.reduce((sum, each) => sum + each);
    const data = own.subarray(ROM.data);
    const image = getWord(own, ROM.flags) & ROM.zlib ? inflate(data, size) : data;
    if (image?.length === size) snapshot.roms = [Uint8Array.from(image)];
    else snapshot.notes.push(`The snapshot's own ROM is damaged or is not for a ${name}, so the standard one is used.`);
  }
}

/** The tape that was in the deck. The file has it whole, or has only the path that it was opened from. */
export function readDeck(chunks: readonly Chunk[], snapshot: Snapshot): void {
  const body = findBody(chunks, "TAPE", TAPE.data);
  if (!body) return;
  const [flags, data] = [getWord(body, TAPE.flags), body.subarray(TAPE.data)];
  if (!(flags & TAPE.embedded)) {
    const name = textAt(data, 0, 260)
      .replace(/\0.*/s, "")
      .replace(/^.*[/\\]/s, "")
      .replace(/[^ -~]/g, "?");
    snapshot.notes.push(`The snapshot names a tape, ${name}, and does not hold it. The deck is empty.`);
    return;
  }
  const image = flags & TAPE.zlib ? inflate(data, Math.min(getLong(body, TAPE.size), LARGEST_TAPE)) : data;
  try {
    if (!image) throw new TapeError("It does not unpack.");
    const name = `tape.${textAt(body, TAPE.extension, 3)}`;
    snapshot.deck = { tape: readTapeImage(Uint8Array.from(image), { name }), block: getWord(body, TAPE.block) };
  } catch (error) {
    if (!(error instanceof TapeError)) throw error;
    snapshot.notes.push(`The tape in the snapshot cannot be read, so the deck is empty. ${error.message}`);
  }
}
