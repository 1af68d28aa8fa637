import { parseCaptureHeader } from "./capture.ts";
import { HEADER_FLAG, parseHeader } from "./rom-format.ts";
import type { Header, TapeFile, TapeRecord } from "./tape.ts";
import { printableName } from "./text.ts";

/** A file before its findings are known. */
export type BareFile = Omit<TapeFile, "health">;

const NO_AUTOSTART_FROM: number = 16_384;

function details({ type, parameter1 }: Header): Partial<BareFile> {
  if (type === "program") return parameter1 < NO_AUTOSTART_FROM ? { autostart: parameter1 } : {};
  if (type === "code") return { address: parameter1 };
  const letter: string = String.fromCharCode(0x60 | ((parameter1 >> 8) & 0x1f));
  return { variable: printableName(letter) + (type === "characters" ? "$" : "") };
}

/** Whether a record is the data that a header announces, and not the next file's header. */
function belongsTo(header: Header, record: TapeRecord | undefined): record is TapeRecord {
  if (!record || parseHeader(record.data)) return false;
  return record.data[0] !== HEADER_FLAG || record.data.length + record.missing === header.length + 2;
}

/** Pairs each header with the record that is heard after it. What is left over is headerless. */
export function findFiles(records: readonly TapeRecord[], heard: readonly number[]): BareFile[] {
  const files: BareFile[] = [];
  /** A loop or a call plays a file again, and it is still one file. */
  const isFiled: Uint8Array = new Uint8Array(records.length);
  for (let at = 0; at < heard.length; at++) {
    const index: number = heard[at]!;
    if (isFiled[index]) continue;
    isFiled[index] = 1;
    const record: TapeRecord = records[index]!;
    const { block } = record.start;
    const header: Header | undefined = parseHeader(record.data) ?? parseCaptureHeader(record.data);
    if (!header) {
      const length: number = Math.max(0, record.data.length + record.missing - 2);
      const data: Uint8Array = record.data.subarray(1, 1 + length);
      files.push({ name: "", type: "headerless", length, data, dataRecord: index, block });
      continue;
    }
    const { type, length } = header;
    const file = {
      name: printableName(header.name),
      type,
      length,
      ...details(header),
      header,
      headerRecord: index,
      block,
    };
    const body: TapeRecord | undefined = records[heard[at + 1] ?? -1];
    if (belongsTo(header, body)) {
      // A block that is sound but short ends in its own checksum; one that was cut off does not.
      const held: number = Math.min(length, body.data.length - (body.checksumOk ? 2 : 1));
      const dataRecord: number = heard[++at]!;
      isFiled[dataRecord] = 1;
      files.push({ ...file, data: body.data.subarray(1, 1 + held), dataRecord });
    } else files.push({ ...file, data: new Uint8Array() });
  }
  return files;
}
