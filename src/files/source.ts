import { toBinaryString } from "../bytes.ts";
import { JszxError } from "../errors.ts";
import type { ByteSource } from "../tape/index.ts";
import type { Sample } from "./format.ts";

const HEAD_SIZE = 256 * 1024;
const MEGABYTE = 1024 * 1024;

export function extensionOf(name: string): string {
  return /\.([^./\\]+)$/.exec(name)?.[1]?.toLowerCase() ?? "";
}

export async function sampleOf(file: ByteSource, name: string): Promise<Sample> {
  const head = file.size === 0 ? new Uint8Array() : await file.read(0, Math.min(file.size, HEAD_SIZE));
  return { head, name, extension: extensionOf(name), size: file.size };
}

/** A test for any of these signatures. */
export function begins(...signatures: string[]): (file: Sample) => boolean {
  return ({ head }) => signatures.some((signature) => toBinaryString(head.subarray(0, signature.length)) === signature);
}

/** A test for any of these extensions. */
export function isNamed(...extensions: string[]): (file: Sample) => boolean {
  return ({ extension }) => extensions.includes(extension);
}

/** The whole of a file. `what` names its kind, for the message if it is over the limit. */
export async function wholeFile(file: ByteSource, what: string, limit: number = 64 * MEGABYTE): Promise<Uint8Array> {
  if (file.size <= limit) return file.read(0, file.size);
  const amount = limit < MEGABYTE ? `${limit / 1024}K` : `${limit / MEGABYTE} MB`;
  throw new JszxError(`The file is too big: the limit for ${what} is ${amount}.`, { code: "limit" });
}

/** A name for a file on tape, from that of the file on disk that holds it. */
export function tapeNameOf(path: string = ""): string {
  return path.replace(/^.*[/\\]|\.\w*$|[^ -~]/g, "").slice(0, 10) || "program";
}

/** A text file without the zeros that a disk has filled it out with. */
export function unpadded(bytes: Uint8Array): Uint8Array {
  return bytes.subarray(0, bytes.findLastIndex((byte) => byte !== 0) + 1);
}
