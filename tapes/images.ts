import { readFileSync } from "node:fs";
import { buildListing, describeProblem } from "../src/basic/index.ts";
import { type Block, createTape, fileBlocks, writeTape } from "../src/tape/index.ts";

/** The blocks of one file on a tape, from its sources in this folder. */
async function build(...paths: string[]): Promise<Block[]> {
  const sources = paths.map((name) => ({ name, text: readFileSync(new URL(name, import.meta.url)) }));
  const { file, problems } = await buildListing(sources);
  if (!file || problems.length > 0) throw new Error(problems.map(describeProblem).join("\n"));
  return fileBlocks(file.header, file.data);
}

const LIST_NOTES: readonly Block[] = [
  {
    kind: "info",
    fields: [
      { name: "Title", text: "Hangman (LIST library tape #3.5, side B)" },
      { name: "Publisher", text: "Long Island Sinclair Timex user group" },
    ],
  },
  { kind: "text", text: "HANGMAN is the original listing. INSTRUCT, HANGDATA and fruit are reconstructions." },
];

/** Every tape image in this folder, by its name. */
export async function buildImages(): Promise<Record<string, Uint8Array>> {
  const parts = ["instruct", "hangdata", "hangman", "fruit"].map((name) => build(`list-3.5/${name}.bas`));
  const list = (await Promise.all(parts)).flat();
  const cmsc201 = await build("cmsc201/hangman.bas", "cmsc201/drawing.bas");
  return {
    "list-3.5.tap": writeTape(createTape(list), "tap").bytes,
    "list-3.5.tzx": writeTape(createTape([...LIST_NOTES, ...list]), "tzx").bytes,
    "cmsc201.tap": writeTape(createTape(cmsc201), "tap").bytes,
  };
}
