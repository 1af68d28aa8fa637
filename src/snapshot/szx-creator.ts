/*
 * What SZX has no field for. It goes in the data that the CRTR chunk leaves to the program that wrote the file,
 * as chunks of our own: Fuse complains of an unknown chunk at the top level.
 */

import { joinBytes, wordBytes } from "../bytes.ts";
import { JszxError } from "../errors.ts";
import type { BoardState } from "../ula/index.ts";
import { ascii, copy, getLong, getWord, long, textAt } from "./bytes.ts";
import { writeExactDevices } from "./devices/szx-devices.ts";
import { type Chunk, findBody, readChunks, writeCartridgePage, writeChunk } from "./szx-chunks.ts";
import type { Snapshot } from "./types.ts";

const NAME: string = "jszx".padEnd(32, "\0");
/** After the name, and the two words of the writer's version. */
const DATA_AT: number = 36;

/** The JSZX chunk. Its version covers all of our chunks. The frame count has 48 bits. */
const VERSION: number = 1;
const AT = { version: 0, q: 1, afterLoadAir: 2, frameLow: 3, frameHigh: 7 } as const;
const SIZE: number = 9;

export function writeCreator(state: BoardState, attachment: Uint8Array | undefined): Uint8Array {
  const { cpu, frame } = state;
  const own = [
    writeChunk("JSZX", [VERSION, cpu.q, Number(cpu.afterLoadAir)], long(frame), wordBytes(frame / 2 ** 32)),
    ...state.cartridge.filter(({ bank }) => bank === "home").map(writeCartridgePage),
    ...writeExactDevices(state),
    ...(attachment ? [writeChunk("DATA", attachment)] : []),
  ];
  return writeChunk("CRTR", ascii(NAME), wordBytes(VERSION), wordBytes(0), joinBytes(own));
}

/** Our chunks, if we wrote the file. */
export function ownChunks(creator: Uint8Array): Chunk[] {
  return textAt(creator, 0, NAME.length) === NAME ? readChunks(creator.subarray(DATA_AT)) : [];
}

export function readOwnFields(chunks: readonly Chunk[], snapshot: Snapshot): void {
  const body = findBody(chunks, "JSZX", SIZE);
  if (!body) return;
  if (body[AT.version]! > VERSION)
    throw new JszxError("This snapshot was saved by a newer jszx. Update jszx to open it.");
  const { state } = snapshot;
  state.cpu.q = body[AT.q]!;
  state.cpu.afterLoadAir = body[AT.afterLoadAir] !== 0;
  state.frame = getLong(body, AT.frameLow) + getWord(body, AT.frameHigh) * 2 ** 32;
  const attachment = findBody(chunks, "DATA", 0);
  if (attachment) snapshot.attachment = copy(attachment, 0, attachment.length);
}

/** libspectrum up to 0.5.0 wrote A before F. */
export function swapsAccumulator(creator: Uint8Array): boolean {
  const version = /libspectrum: 0\.(\d+)\.(\d+)/.exec(textAt(creator, DATA_AT, 512));
  return version !== null && (Number(version[1]) < 5 || (version[1] === "5" && version[2] === "0"));
}
