import { JszxError, splitTape, type Tape, type TapeTitle, type WritableFormat } from "../../index.ts";
import { doEach, FELL_SHORT, print, raiseStatus } from "../terminal.ts";
import { checkFolder, type FolderFlags, isDamaged, pathsInFolder, saveTape } from "./output.ts";
import { openAndReport, type RescueFlags } from "./report.ts";
import { table } from "./table.ts";

export interface SplitFlags extends RescueFlags, FolderFlags {
  readonly format: WritableFormat;
}

function worstHealth({ files }: Tape): string {
  return (["damaged", "repaired"] as const).find((health) => files.some((file) => file.health === health)) ?? "good";
}

export async function split(input: string, flags: SplitFlags): Promise<void> {
  checkFolder(flags);
  const tape: Tape = await openAndReport(input, flags);
  const titles: TapeTitle[] = splitTape(tape);
  if (titles.length === 0) throw new JszxError(`${input} holds no files, so nothing was written.`);
  const paths: string[] = pathsInFolder(
    flags,
    titles.map(({ fileName }) => `${fileName}.${flags.format}`),
  );
  const rows: string[][] = [];
  await doEach(
    titles.map(({ files, tape: part }, i) => () => {
      saveTape(paths[i]!, part, flags.format, `${paths[i]}: `);
      rows.push([paths[i]!, [...new Set([files[0]! + 1, files.at(-1)! + 1])].join("-"), worstHealth(part)]);
    }),
  );
  print(table([["Tape", "Files", "Health"], ...rows]));
  if (isDamaged(tape)) raiseStatus(FELL_SHORT);
}
