import { joinBytes } from "../bytes.ts";
import { JszxError } from "../errors.ts";

/** Bytes, and where they belong. */
export interface Segment {
  readonly address: number;
  readonly bytes: Uint8Array;
}

const RECORD = { data: 0, end: 1, segmentBase: 2, linearBase: 4, last: 5 } as const;
/** A record's count, address and type. */
const HEAD_SIZE = 4;

/** Whether a file begins with a record, in UTF-8 or UTF-16. No binary does: it would be a list of register moves. */
export function isIntelHex(file: Uint8Array): boolean {
  const printable = file.subarray(0, 64).filter((byte) => byte > 0x20 && byte < 0xef && byte !== 0xbb && byte !== 0xbf);
  return /^:[\da-f]{10}/i.test(String.fromCharCode(...printable));
}

/** Reads Intel HEX. Records that follow on from each other become one segment. */
export function parseIntelHex(text: string): Segment[] {
  const runs: { address: number; end: number; parts: Uint8Array[] }[] = [];
  let base = 0;
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const refuse = (why: string): never => {
      throw new JszxError(`Line ${index + 1} of this Intel HEX file ${why}.`, { code: "bad-hex" });
    };
    if (line.trim() === "") continue;
    const digits = /^:((?:[\da-f]{2}){5,260})$/i.exec(line.trim())?.[1] ?? refuse("is not a colon and pairs of digits");
    const record = Uint8Array.from(digits.match(/../g)!, (pair) => Number.parseInt(pair, 16));
    const [count, high, low, type] = record as unknown as [number, number, number, number];
    const data = record.subarray(HEAD_SIZE, -1);
    if (data.length !== count) refuse(`has ${data.length} bytes, and says that it has ${count}`);
    if (record.reduce((sum, byte) => sum + byte) & 0xff) refuse("fails its checksum");
    if (type > RECORD.last) refuse(`is of an unknown type, ${type}`);
    if (type === RECORD.end || (type === RECORD.data && count === 0)) {
      if (runs.length === 0) refuse("ends it before any code");
      return runs.map(({ address, parts }) => ({ address, bytes: joinBytes(parts) }));
    }
    if (type === RECORD.segmentBase || type === RECORD.linearBase) {
      base = ((data[0]! << 8) | data[1]!) * (type === RECORD.segmentBase ? 0x10 : 0x10000);
    }
    if (type !== RECORD.data) continue;
    const address = base + ((high << 8) | low);
    if (address + count > 0x10000) refuse("goes past address 65535");
    if (runs.at(-1)?.end !== address) runs.push({ address, end: address, parts: [] });
    runs.at(-1)!.parts.push(data);
    runs.at(-1)!.end += count;
  }
  throw new JszxError("This Intel HEX file has no end record, so it has been cut short.", { code: "bad-hex" });
}
