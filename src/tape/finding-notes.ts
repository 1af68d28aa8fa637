import type { Block } from "./blocks.ts";
import type { BareFile } from "./files.ts";
import { roleOf } from "./findings.ts";
import type { ByteRange, Finding, Tape } from "./tape.ts";
import { printable } from "./text.ts";

/*
 * A saved tape records a repair, or damage that its bytes do not show, in text blocks before the block concerned:
 *
 *     jszx/1 error dropout 199-208,640-652: The next block is damaged: the signal is lost for 60 ms…
 *     jszx/1 +and any more of the text
 *
 * Any program shows them, and TZX and PZX both keep them. The numbers are the bytes that were not heard.
 */

/** A finding about the next block of bytes. `text` is a sentence without its subject: "is a repair, made by…". */
export interface NotedFinding extends Pick<Finding, "severity" | "code" | "unheard"> {
  readonly text: string;
}

const MARK: string = "jszx/1 ";
const MORE: string = `${MARK}+`;
const NOTE: RegExp = /^jszx\/1 (error|warning|note|repair) ([a-z-]+)(?: ([\d,-]+))?: The next block (.*)$/s;
/** A TZX text holds 255 characters. */
const PIECE: number = 255 - MORE.length;

/** The text blocks that record a finding. They go just before the block that it is about. */
export function findingNotes({ severity, code, unheard = [], text }: NotedFinding): Block[] {
  const ranges: string = unheard.map(([from, to]) => `${from}-${to - 1}`).join();
  const whole: string = `${MARK}${severity} ${code}${ranges && ` ${ranges}`}: The next block ${text}`;
  return Array.from({ length: Math.ceil(whole.length / PIECE) }, (_, i) => ({
    kind: "text",
    text: (i > 0 ? MORE : "") + whole.slice(i * PIECE, (i + 1) * PIECE),
  }));
}

export function isFindingNote(block: Block): boolean {
  return block.kind === "text" && block.text.startsWith(MARK);
}

/** The findings that these blocks record, each with the index of the block that it begins in. */
function readNotes(blocks: readonly Block[]): (NotedFinding & { readonly block: number })[] {
  const notes: { block: number; text: string }[] = [];
  blocks.forEach((block, index) => {
    if (block.kind !== "text" || !isFindingNote(block)) return;
    if (!block.text.startsWith(MORE)) notes.push({ block: index, text: block.text });
    else if (notes.length > 0) notes.at(-1)!.text += block.text.slice(MORE.length);
  });
  return notes.flatMap(({ block, text }) => {
    const [, severity, code, ranges = "", predicate] = NOTE.exec(text) ?? [];
    if (!code) return [];
    const unheard: ByteRange[] = [...ranges.matchAll(/(\d{1,8})-(\d{1,8})/g)].map(([, from, last]) => [
      Number(from),
      Number(last) + 1,
    ]);
    const noted = { severity: severity as Finding["severity"], code, text: printable(predicate!), block };
    return [unheard.length > 0 ? { ...noted, unheard } : noted];
  });
}

/** The findings that a tape's notes record, each placed at the first block of bytes after its note. */
export function notedFindings(
  tape: Pick<Tape, "blocks" | "records"> & { readonly files: readonly BareFile[] },
): Finding[] {
  const notes = readNotes(tape.blocks);
  if (notes.length === 0) return [];
  const candidates = tape.files
    .flatMap((file) =>
      [file.headerRecord, file.dataRecord].flatMap((index) =>
        index === undefined ? [] : [{ block: tape.records[index]!.block, role: roleOf(file, index) }],
      ),
    )
    .sort((a, b) => a.block - b.block);
  let next: number = 0;
  return notes.flatMap(({ block: noteAt, text, ...finding }) => {
    while ((candidates[next]?.block ?? Infinity) < noteAt) next++;
    if (next === candidates.length) return [];
    const { block, role } = candidates[next]!;
    const { offset } = tape.blocks[block]!;
    return [
      { ...finding, block, ...(offset !== undefined && { offset }), message: `Block ${block + 1} (${role}) ${text}` },
    ];
  });
}

/** For each block that has findings which only a note can keep: the text blocks to put before it. */
export function notesToRecord({ findings }: Pick<Tape, "findings">): Map<number, Block[]> {
  const notes: Map<number, Block[]> = new Map();
  for (const { block, toRecord, ...finding } of findings) {
    if (block === undefined || toRecord === undefined) continue;
    notes.set(block, [...(notes.get(block) ?? []), ...findingNotes({ ...finding, text: toRecord })]);
  }
  return notes;
}
