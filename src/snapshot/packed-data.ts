import { deflateSync, inflateSync } from "fflate";
import { joinBytes, viewOf } from "../bytes.ts";
import { JszxError } from "../errors.ts";

// Plain data as bytes: the unpacked length, a checksum, and then, deflated, the length of some JSON, that JSON, and
// the bytes of its typed arrays.

const HEADER = 8;
const LARGEST = 512 * 1024 * 1024;
/** Deflate can do no better than this. */
const BEST_RATIO = 1032;
const ARRAY_TYPES = { Uint8Array, Int8Array, Uint16Array, Uint32Array, Int32Array } as const;

interface ArrayRef {
  $array: keyof typeof ARRAY_TYPES;
  at: number;
  bytes: number;
}

/** FNV-1a. Deflate has no check of its own, and a spoilt state would fail long after it had opened. */
function checksum(bytes: Uint8Array): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < bytes.length; i++) hash = Math.imul(hash ^ bytes[i]!, 0x01000193);
  return hash >>> 0;
}

export function packData(data: unknown): Uint8Array {
  const pieces: Uint8Array[] = [];
  const written = new Map<ArrayBufferView, ArrayRef>();
  let size = 0;
  // `this[key]` is the value before toJSON, which Node's Buffer has.
  const json = JSON.stringify(data, function (this: Record<string, unknown>, key: string, value: unknown): unknown {
    const array = this[key];
    if (!ArrayBuffer.isView(array)) return value;
    if (!written.has(array)) {
      const [type] = Object.entries(ARRAY_TYPES).find(([, arrayType]) => array instanceof arrayType)!;
      written.set(array, { $array: type as ArrayRef["$array"], at: size, bytes: array.byteLength });
      pieces.push(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
      size += array.byteLength;
    }
    return written.get(array);
  });
  const text = new TextEncoder().encode(json);
  const body = joinBytes([new Uint8Array(4), text, ...pieces]);
  viewOf(body).setUint32(0, text.length, true);
  const packed = deflateSync(body);
  const file = new Uint8Array(HEADER + packed.length);
  const header = viewOf(file);
  header.setUint32(0, body.length, true);
  header.setUint32(4, checksum(packed), true);
  file.set(packed, HEADER);
  return file;
}

/** What `packData` was given. Nothing in it has been checked. */
export function unpackData(file: Uint8Array, damaged: (what: string) => JszxError): unknown {
  try {
    const header = viewOf(file);
    const size = header.getUint32(0, true);
    const isWhole = header.getUint32(4, true) === checksum(file.subarray(HEADER));
    if (!isWhole) throw damaged("it is cut off, or has been changed");
    if (size > LARGEST || size > file.length * BEST_RATIO) throw damaged("its length is wrong");
    const body = inflateSync(file.subarray(HEADER), { out: new Uint8Array(size) });
    if (body.length !== size) throw damaged("its length is wrong");
    const arraysAt = 4 + new DataView(body.buffer).getUint32(0, true);
    const read = new Map<string, ArrayBufferView>();
    let budget = size;
    return JSON.parse(new TextDecoder().decode(body.subarray(4, arraysAt)), (_key, value: ArrayRef | null): unknown => {
      if (!value?.$array) return value;
      const key = `${value.$array} ${value.at} ${value.bytes}`;
      if (!read.has(key)) {
        const bytes = body.slice(arraysAt + value.at, arraysAt + value.at + value.bytes);
        budget -= bytes.length;
        if (budget < 0) throw damaged("its parts overlap");
        read.set(key, new ARRAY_TYPES[value.$array](bytes.buffer));
      }
      return read.get(key);
    });
  } catch (error) {
    throw error instanceof JszxError ? error : damaged("it cannot be unpacked");
  }
}
