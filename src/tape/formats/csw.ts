import { Unzlib } from "fflate";
import type { CswBlock } from "../blocks.ts";
import { ByteWriter, uint } from "../bytes.ts";
import { TapeError } from "../error.ts";
import { MAX_IMAGE_BYTES } from "../limits.ts";
import type { Finding, ParsedTape } from "../tape.ts";
import { atPlace, counted, grouped } from "../text.ts";

export const CSW_SIGNATURE: string = "Compressed Square Wave\x1a";
export const CSW_PLAIN: number = 1;
const CSW_ZLIB: number = 2;
/** Deflate packs at most about 1,000 to 1, so a step of this size cannot overshoot the limit by much. */
const INFLATE_STEP: number = 4096;

/** The run lengths of a CSW stream, as many as can be had, and a clause that says what went wrong if anything did. */
export function unpackCsw(
  packed: Uint8Array,
  compression: number,
  sampleRate: number,
  room: number,
): { data: Uint8Array; fault?: string } {
  if (sampleRate === 0) return { data: new Uint8Array(), fault: "has a sample rate of 0, so it cannot be played" };
  if (compression === CSW_PLAIN) return { data: packed };
  if (compression !== CSW_ZLIB) {
    return { data: new Uint8Array(), fault: `is packed in an unknown way (${compression}), so it cannot be played` };
  }
  const out: ByteWriter = new ByteWriter();
  const inflater: Unzlib = new Unzlib((chunk) => void out.bytes(chunk));
  let fault: string | undefined;
  try {
    for (let at = 0; at < packed.length && out.length <= room; at += INFLATE_STEP) {
      inflater.push(packed.subarray(at, at + INFLATE_STEP));
    }
    if (out.length <= room) inflater.push(new Uint8Array(), true);
  } catch {
    fault = "has packed pulses that are damaged or cut off; those before the damage are kept";
  }
  if (out.length > room) throw new TapeError("The CSW data unpacks to more than the limit of 64 MB for a tape image.");
  return { data: out.finish(), fault };
}

export function countPulses(data: Uint8Array): number {
  let count: number = 0;
  for (let at = 0; at < data.length; at += data[at] === 0 ? 5 : 1) count++;
  return count;
}

export function readCsw(bytes: Uint8Array): ParsedTape {
  const version: number = bytes[23] ?? 1;
  if (version !== 1 && version !== 2) throw new TapeError(`This is CSW version ${version}; only 1 and 2 are defined.`);
  const [offset, sampleRate, packingAt] =
    version === 1 ? [32, uint(bytes, 25, 2), 27] : [52 + (bytes[35] ?? 0), uint(bytes, 25, 4), 33];
  if (bytes.length < offset) throw new TapeError("The CSW file is cut off inside its header.");
  const { data, fault } = unpackCsw(bytes.subarray(offset), bytes[packingAt]!, sampleRate, MAX_IMAGE_BYTES);
  if (data.length === 0) throw new TapeError(`The CSW file ${fault?.replace(/;.*/, "") ?? "holds no pulses"}.`);

  const block: CswBlock = {
    kind: "csw",
    sampleRate,
    data,
    level: bytes[packingAt + 1]! & 1 ? 1 : 0,
    pauseMs: 0,
    offset,
  };
  const [found, promised] = [countPulses(data), version === 2 ? uint(bytes, 29, 4) : 0];
  const shortfall: string = `ends after ${grouped(found)} of ${counted(promised, "pulse")}; the rest is lost`;
  const message: string = `Block 1${atPlace({ offset })} ${fault ?? shortfall}.`;
  const finding: Finding = { severity: fault ? "error" : "warning", code: "cut-off", block: 0, offset, message };
  return { blocks: [block], findings: fault || found < promised ? [finding] : [] };
}
