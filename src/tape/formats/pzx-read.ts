import { type Block, type InfoField, isSound, type Level, type TapeSymbol } from "../blocks.ts";
import { uint } from "../bytes.ts";
import { TapeError } from "../error.ts";
import { checkBlockCount } from "../limits.ts";
import type { Finding, ParsedTape } from "../tape.ts";
import { latin1 } from "../text.ts";
import { cutOffFinding, leftoverFinding } from "./leftovers.ts";

export const PZX_SIGNATURE: string = "PZXT";
/** Set in a PULS word that is a repeat count, or the high half of a long pulse. */
export const PZX_EXTENDED: number = 0x8000;
const CHUNK_HEADER_LENGTH: number = 8;

/** A 31-bit number with a level in the top bit. */
function withLevel(body: Uint8Array): [value: number, level: Level] {
  const field: number = uint(body, 0, 4);
  return [field & 0x7fff_ffff, field >>> 31 ? 1 : 0];
}

function info(body: Uint8Array): Block {
  if (body[0]! > 1) throw new TapeError(`This is PZX version ${body[0]}.${body[1]}, and only 1.x is defined.`);
  const [title, ...pairs] = new TextDecoder().decode(body.subarray(2, 0x10000)).split("\0");
  const fields: InfoField[] = title ? [{ name: "Title", text: title }] : [];
  for (let i = 0; i + 1 < pairs.length; i += 2) fields.push({ name: pairs[i]!, text: pairs[i + 1]! });
  return { kind: "info", fields };
}

function pulses(body: Uint8Array): Block {
  const lengths: Uint32Array = new Uint32Array(body.length >> 1);
  const repeats: Uint16Array = new Uint16Array(body.length >> 1);
  let count: number = 0;
  let at: number = 0;
  const word = (): number => {
    at += 2;
    return uint(body, at - 2, 2);
  };
  while (at < body.length) {
    let length: number = word();
    const times: number = length > PZX_EXTENDED ? length - PZX_EXTENDED : 1;
    if (length > PZX_EXTENDED) length = word();
    if (length >= PZX_EXTENDED) length = (length - PZX_EXTENDED) * 0x10000 + word();
    if (at > body.length) break;
    lengths[count] = length;
    repeats[count++] = times;
  }
  return { kind: "pulses", lengths: lengths.subarray(0, count), repeats: repeats.subarray(0, count), level: 0 };
}

function bits(body: Uint8Array): Block {
  const [wanted, level] = withLevel(body);
  let at: number = 8;
  const symbols: TapeSymbol[] = [body[6]!, body[7]!].map((count) => {
    const from: number = at;
    at += 2 * count;
    return { start: "edge", pulses: Array.from({ length: count }, (_, i) => uint(body, from + 2 * i, 2)) };
  });
  const length: number = Math.ceil(wanted / 8);
  const data: Uint8Array = body.subarray(at, at + length);
  const rest = data.length < length ? { tail: 0, missing: length - data.length } : { tail: uint(body, 4, 2) };
  const count: number = Math.min(wanted, data.length * 8);
  return { kind: "symbols", pilotSymbols: [], pilot: [], symbols, count, data, level, pauseMs: 0, ...rest };
}

function pause(body: Uint8Array): Block {
  const [tstates, level] = withLevel(body);
  return { kind: "pause", tstates, level };
}

/** Each known chunk's least length and its reader. */
const CHUNKS: ReadonlyMap<string, readonly [least: number, read: (body: Uint8Array) => Block]> = new Map([
  [PZX_SIGNATURE, [2, info]],
  ["PULS", [0, pulses]],
  ["DATA", [8, bits]],
  ["PAUS", [4, pause]],
  ["STOP", [0, (body): Block => ({ kind: "stop", only48K: uint(body, 0, 2) === 1 })]],
  ["BRWS", [0, (body): Block => ({ kind: "text", text: new TextDecoder().decode(body.subarray(0, 0x10000)) })]],
]);

export function readPzx(bytes: Uint8Array): ParsedTape {
  const blocks: Block[] = [];
  const findings: Finding[] = [];
  for (let offset = 0; offset < bytes.length; ) {
    const tag: string = latin1(bytes.subarray(offset, offset + 4));
    const end: number = offset + CHUNK_HEADER_LENGTH + uint(bytes, offset + 4, 4);
    const body: Uint8Array = bytes.subarray(offset + CHUNK_HEADER_LENGTH, end);
    const [least, read] = CHUNKS.get(tag) ?? [0];
    const isCut: boolean = end > bytes.length;
    if (!read && (isCut || !/^[ -~]{4}$/.test(tag))) {
      findings.push(leftoverFinding(bytes, offset));
      break;
    }
    if (isCut && body.length < least) {
      findings.push(cutOffFinding(blocks.length, offset, false));
      break;
    }
    const block: Block =
      read && body.length >= least
        ? read(body)
        : { kind: "other", format: "pzx", text: `Unknown chunk ${tag}`, raw: bytes.subarray(offset, end) };
    if (isCut && !("missing" in block)) findings.push(cutOffFinding(blocks.length, offset, true));
    // With nothing to say, the first chunk is only the file's signature.
    const isSignature: boolean = offset === 0 && block.kind === "info" && block.fields.length === 0;
    const source = !isCut &&
      isSound(block) && { source: { format: "pzx" as const, bytes: bytes.subarray(offset, end) } };
    if (!isSignature) checkBlockCount(blocks.push({ ...block, offset, ...source }));
    offset = end;
  }
  return { blocks, findings };
}
