import { editTape, JszxError, type Tape, type WritableFormat } from "../../index.ts";
import { loadsByName } from "../../internal.ts";
import { checkOutputs } from "../files.ts";
import { note } from "../terminal.ts";
import type { FileRange, Renaming } from "./edit-options.ts";
import { tapeFormatOf } from "./format.ts";
import { saveTape } from "./output.ts";
import { openAndReport, type RescueFlags } from "./report.ts";

export interface EditFlags extends RescueFlags {
  readonly output: string;
  readonly keep?: readonly FileRange[];
  readonly drop?: readonly FileRange[];
  readonly rename?: readonly Renaming[];
  readonly title?: string;
  readonly author?: string;
  readonly year?: string;
}

function indexesOf(ranges: readonly FileRange[], { files }: Tape): number[] {
  return ranges.flatMap(([first, last]) => {
    if (last > files.length) {
      const has: string = files.length === 1 ? "1 file" : `${files.length} files`;
      throw new JszxError(`There is no file ${last}: the tape has ${has}. "jszx tape list" numbers them.`, {
        code: "no-file",
      });
    }
    return Array.from({ length: last - first + 1 }, (_, i) => first - 1 + i);
  });
}

export async function edit(input: string, flags: EditFlags): Promise<void> {
  const { output, title, author, year } = flags;
  const format: WritableFormat = tapeFormatOf(output);
  checkOutputs([output], [input]);
  const tape: Tape = await openAndReport(input, flags);
  const dropped: Set<number> = new Set(indexesOf(flags.drop ?? [], tape));
  const keep: number[] = (flags.keep ? indexesOf(flags.keep, tape) : [...tape.files.keys()]).filter(
    (file) => !dropped.has(file),
  );
  if (keep.length === 0 && tape.files.length > 0)
    throw new JszxError("That leaves no file on the tape, so nothing was written.");
  const rename: Record<number, string> = Object.fromEntries(
    (flags.rename ?? []).map(([file, name]) => [file - 1, name]),
  );
  const edited: Tape = editTape(tape, { keep, rename, title, author, year });
  for (const index of keep.filter((each) => each in rename)) {
    const { name } = tape.files[index]!;
    const loader = loadsByName(edited.files, tape.files[index]!);
    if (loader && name !== rename[index])
      note(`${loader.name} still says LOAD "${name}", and will not find it as ${rename[index]}.`);
  }
  saveTape(output, edited, format);
}
