import { JszxError } from "../errors.ts";
import { type CartridgeChunk, MODELS, powerOnState } from "../ula/index.ts";
import { copy } from "./bytes.ts";
import { damaged } from "./errors.ts";
import { CHUNK_SIZE } from "./memory.ts";
import type { ReadOptions, Snapshot } from "./types.ts";

const BANKS: Readonly<Record<number, CartridgeChunk["bank"]>> = { 0: "dock", 254: "exrom", 255: "home" };
/** A record is a bank's number, the type of each of its eight chunks, and the bytes of those that have any. */
const RECORD_HEADER_SIZE: number = 9;
const TYPE = { writable: 1, hasBytes: 2, highest: 3 } as const;

/** The cartridge, or what is wrong with the file. */
function walk(bytes: Uint8Array): CartridgeChunk[] | string {
  const chunks: CartridgeChunk[] = [];
  for (let at = 0; at < bytes.length; ) {
    const bank = BANKS[bytes[at]!];
    if (!bank) return `it names bank ${bytes[at]}, which a TS2068 does not have`;
    const types = bytes.subarray(at + 1, at + RECORD_HEADER_SIZE);
    at += RECORD_HEADER_SIZE;
    for (const [chunk, type] of types.entries()) {
      if (type === 0) continue;
      if (type > TYPE.highest) return `chunk ${chunk} is of no known type`;
      if (chunks.some((other) => other.bank === bank && other.chunk === chunk)) return `it has chunk ${chunk} twice`;
      const contents = type & TYPE.hasBytes ? copy(bytes, at, CHUNK_SIZE) : new Uint8Array(CHUNK_SIZE);
      if (type & TYPE.hasBytes) at += CHUNK_SIZE;
      chunks.push({ bank, chunk, writable: (type & TYPE.writable) !== 0, bytes: contents });
    }
    if (at > bytes.length) return "it is cut off";
  }
  return chunks.length > 0 ? chunks : "it holds no memory";
}

export function looksLikeDck(bytes: Uint8Array): boolean {
  return typeof walk(bytes) !== "string";
}

/** A TS2068 at power-on, with the cartridge in its dock. The ROM finds it and starts it. */
export function readDck(bytes: Uint8Array, options: ReadOptions): Snapshot {
  const cartridge = walk(bytes);
  if (typeof cartridge === "string") throw damaged("dck", cartridge);
  const model = MODELS[options.machine ?? "ts2068"];
  if (!model.hasDock) {
    throw new JszxError(`This is a Timex cartridge, and the ${model.name} has no dock for it. Choose the TS2068.`);
  }
  return { kind: "dck", state: { ...powerOnState(model.id), cartridge }, notes: [] };
}
