import { describeFile, type FileView, JszxError, safeFileNames, type Tape, viewFile } from "../../index.ts";
import { writeOutput } from "../files.ts";
import { encodePng } from "../png.ts";
import { doEach, FELL_SHORT, print, raiseStatus } from "../terminal.ts";
import { checkFolder, type FolderFlags, isDamaged, pathsInFolder } from "./output.ts";
import { openAndReport, type RescueFlags } from "./report.ts";
import { table } from "./table.ts";

interface Extracted {
  readonly file: number;
  readonly name: string;
  readonly contents: Uint8Array | string;
}

const EXTENSIONS: Readonly<Record<FileView["kind"], string>> = {
  listing: "bas",
  picture: "png",
  array: "txt",
  text: "txt",
};

async function extractedFrom(tape: Tape): Promise<Extracted[]> {
  const { files } = tape;
  const names: string[] = safeFileNames(files.map(({ name }, index) => name || `file-${index + 1}`));
  const outputs: Extracted[] = [];
  for (const [index, file] of files.entries()) {
    outputs.push({ file: index, name: `${names[index]}.bin`, contents: file.data });
    const view: FileView | undefined = await viewFile(tape, index);
    if (!view) continue;
    const contents: Uint8Array | string = view.kind === "picture" ? encodePng(view.picture) : view.text;
    outputs.push({ file: index, name: `${names[index]}.${EXTENSIONS[view.kind]}`, contents });
  }
  return outputs;
}

export async function extract(input: string, flags: RescueFlags & FolderFlags): Promise<void> {
  checkFolder(flags);
  const tape: Tape = await openAndReport(input, flags);
  if (tape.files.length === 0) throw new JszxError(`${input} holds no files, so nothing was written.`);
  const outputs: Extracted[] = await extractedFrom(tape);
  const paths: string[] = pathsInFolder(
    flags,
    outputs.map(({ name }) => name),
  );
  const written: string[][] = tape.files.map(() => []);
  await doEach(
    outputs.map(({ file, name, contents }, i) => () => {
      writeOutput(paths[i]!, contents);
      written[file]!.push(name);
    }),
  );
  const rows = tape.files.map((file, i) => [i + 1, describeFile(file), file.health, written[i]!.join(", ")]);
  print(table([["No.", "Type", "Health", "Written"], ...rows]));
  if (isDamaged(tape)) raiseStatus(FELL_SHORT);
}
