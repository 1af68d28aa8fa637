import type { Block, DataBlock } from "../blocks.ts";
import { ByteWriter } from "../bytes.ts";
import { captureHeaderBlock } from "../capture.ts";
import { DATA_FLAG, dataBlock, headerBlock, standardBlock } from "../rom-format.ts";
import type { FileType, Finding, Header, ParsedTape } from "../tape.ts";
import { latin1, printableName } from "../text.ts";

/** All three systems put ten sectors of 512 bytes on one side of a track, and give a file whole tracks. */
export const TRACK_SIZE: number = 5120;
const NAME_LENGTH: number = 10;
/** What formatting leaves in a sector, and what an imaging program writes for one that it could not read. */
export const BLANK: number = 0xe5;

export interface DiskFile extends Omit<Header, "type"> {
  /** A "capture" is the machine's memory, from the address in `parameter1`. */
  readonly type: FileType | "capture";
  /** Shorter than `length` if the image lacks the rest. */
  readonly data: Uint8Array;
  /** Where its first track is in the image. */
  readonly offset: number;
}

export interface Disk {
  readonly title: string;
  readonly files: readonly DiskFile[];
  readonly findings: readonly Finding[];
}

/** As much of a track as the image has. A blank one has nothing. */
export function trackAt(image: Uint8Array, track: number): Uint8Array {
  const bytes: Uint8Array = image.subarray(track * TRACK_SIZE, (track + 1) * TRACK_SIZE);
  return bytes.every((byte) => byte === BLANK) ? bytes.subarray(0, 0) : bytes;
}

/** Parts of a file, joined as far as the first that the image cuts short. What follows that would be out of place. */
export function joined(parts: readonly Uint8Array[], sizes: readonly number[] = []): Uint8Array {
  const writer: ByteWriter = new ByteWriter();
  for (const [index, part] of parts.entries()) {
    writer.bytes(part);
    if (part.length < (sizes[index] ?? TRACK_SIZE)) break;
  }
  return writer.finish();
}

/** A name as a tape's header has it: padded with spaces, where a disk may have zeros. */
export function nameAt(bytes: Uint8Array, at: number, length: number = NAME_LENGTH): string {
  return latin1(bytes.subarray(at, at + length))
    .replace(/\0.*/s, "")
    .padEnd(NAME_LENGTH);
}

/** The finding for a file in the catalogue that cannot be put on the tape at all. */
export function leftOut(name: string, why: string, severity: Finding["severity"] = "error"): Finding {
  return { severity, code: "disk", message: `The disk's file "${printableName(name)}" is left out: ${why}.` };
}

function blocksOf({ type, data, offset, ...fields }: DiskFile): Block[] {
  const header: Block = type === "capture" ? captureHeaderBlock(fields) : headerBlock({ ...fields, type });
  const whole: DataBlock = dataBlock(DATA_FLAG, data.subarray(0, fields.length));
  const lacking: number = fields.length - data.length;
  const body: Block = lacking > 0 ? { ...standardBlock(whole.data.subarray(0, -1)), missing: lacking + 1 } : whole;
  return [header, body].map((block) => ({ ...block, offset }));
}

/** Each file as SAVE would put it on tape, in the order of the catalogue. */
export function asTape({ title, files, findings }: Disk): ParsedTape {
  const text: string = title.replace(/(?:[^!-~]|[-*=_]{3,})+/g, " ").trim();
  const label: Block[] = text ? [{ kind: "info", fields: [{ name: "Title", text }], offset: 0 }] : [];
  return { blocks: [...label, ...files.flatMap(blocksOf)], findings };
}
