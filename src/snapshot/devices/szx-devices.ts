import type { BoardState } from "../../ula/index.ts";
import { damaged } from "../errors.ts";
import { packData, unpackData } from "../packed-data.ts";
import { type Chunk, findBody, writeChunk } from "../szx-chunks.ts";
import { joyChunk, keyboardJoystick } from "./kempston.ts";
import { mouseChunk } from "./mouse.ts";
import { printerChunk } from "./printer.ts";
import type { SzxDevice } from "./szx-device.ts";
import { paletteChunk } from "./ulaplus.ts";

const CHUNKS: readonly SzxDevice[] = [joyChunk, keyboardJoystick, mouseChunk, printerChunk, paletteChunk];

/** Among our own chunks: the whole state of every device, of which the standard chunks hold only a part. */
const EXACT_TAG: string = "DEVS";

export function writeDeviceChunks(state: BoardState): Uint8Array[] {
  return CHUNKS.flatMap(({ tag, write }) => {
    const body = write?.(state.devices ?? {}, state);
    return body ? [writeChunk(tag, body)] : [];
  });
}

export function writeExactDevices({ devices = {} }: BoardState): Uint8Array[] {
  return Object.keys(devices).length > 0 ? [writeChunk(EXACT_TAG, packData(devices))] : [];
}

export function readDevices(chunks: readonly Chunk[], own: readonly Chunk[], state: BoardState): void {
  const exact = findBody(own, EXACT_TAG, 0);
  const found = CHUNKS.map(({ tag, size, read }) => {
    const body = findBody(chunks, tag, size);
    return body && read(body);
  });
  if (exact) found.push(unpackData(exact, () => damaged("szx", "its devices are unreadable")) as BoardState["devices"]);
  if (found.some(Boolean)) state.devices = Object.assign({}, ...found);
}
