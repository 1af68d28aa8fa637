import { editTape, JszxError, joinTapes, type Tape } from "../../src/index.ts";
import { aboutFile, codeTape, loadsByName, tapeIn } from "../../src/internal.ts";
import type { Player } from "../player/player.ts";
import { readFile } from "../player/read-file.ts";
import { nameOf } from "../player/tapes.ts";
import { stem } from "../ui/format.ts";
import type { Notices } from "../ui/notices.ts";
import { ask } from "./ask.ts";

// Each of these asks for what it needs, and gives the changed tape, or undefined if the user thinks better of it.

const NAME_LENGTH = 10;
const MEMORY_SIZE = 0x10000;
const DETAILS = ["Title", "Author", "Year"] as const;

export async function renamed(notices: Notices, tape: Tape, index: number): Promise<Tape | undefined> {
  const file = tape.files[index]!;
  const question = { label: "Name", hint: "Up to ten characters", value: file.name, maxlength: NAME_LENGTH };
  const edited = await ask(`Rename ${nameOf(file)}`, "Rename", [question], ([name]) =>
    name === file.name ? undefined : editTape(tape, { rename: { [index]: name! } }),
  );
  const loader = edited && loadsByName(edited.files, file);
  if (loader) notices.show(`${nameOf(loader)} still says LOAD "${file.name}", and will not find it by its new name.`);
  return edited;
}

export function described(tape: Tape): Promise<Tape | undefined> {
  const fields = tape.blocks.find((block) => block.kind === "info")?.fields ?? [];
  const questions = DETAILS.map((label) => ({
    label,
    value: fields.find(({ name }) => name === label)?.text,
    maxlength: 255,
  }));
  return ask("Details that a TZX or PZX keeps", "Keep", questions, ([title, author, year]) =>
    editTape(tape, { title, author, year }),
  );
}

async function asCode(file: File): Promise<Tape | undefined> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const question = {
    label: "Address",
    hint: "It is no tape, listing or screen. Where does it load, as CODE?",
    value: "32768",
  };
  return ask(`Add ${file.name}`, "Add as CODE", [question], ([text]) => {
    const address = /^(\d+|0x[\da-f]+)$/i.test(text!.trim()) ? Number(text) : MEMORY_SIZE;
    if (address >= MEMORY_SIZE) throw new JszxError("Give a whole number from 0 to 65535.");
    return codeTape(stem(file.name), bytes, address);
  });
}

async function tapeFrom(notices: Notices, file: File): Promise<Tape | undefined> {
  try {
    const opened = await readFile(notices, { file, name: file.name });
    if (!opened) return undefined;
    return await aboutFile(opened.name, () => tapeIn(opened, stem(opened.name)));
  } catch (error) {
    const isBinary = error instanceof JszxError && error.code === "unknown-format" && file.size < MEMORY_SIZE;
    if (isBinary) return asCode(file);
    throw error;
  }
}

/** The tape with these files at its end: tapes, recordings, disks, listings, screens or binaries. One that fails is left out. */
export async function extended(
  player: Player,
  tape: Tape | undefined,
  files: readonly File[],
): Promise<Tape | undefined> {
  const added: Tape[] = [];
  for (const file of files) {
    await player.report(async () => {
      const each = await tapeFrom(player.notices, file);
      if (each) added.push(each);
    });
  }
  return added.length > 0 ? joinTapes(tape ? [tape, ...added] : added) : undefined;
}
