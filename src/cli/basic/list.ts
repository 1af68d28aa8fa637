import {
  type BasicFile,
  JszxError,
  listFile,
  type ModelId,
  programFile,
  Spectrum,
  type Tape,
  type TapeFile,
} from "../../index.ts";
import { withSource } from "../tape/input.ts";
import { note } from "../terminal.ts";

export interface ListFlags {
  readonly name?: string;
  readonly machine?: ModelId;
}

const MOST_NAMED = 20;

function chooseFile({ files }: Tape, path: string, name: string | undefined): TapeFile & BasicFile {
  const listable = files.filter((file): file is TapeFile & BasicFile => !!file.header && file.type !== "code");
  const isNamed = (file: TapeFile): boolean => file.name.trim().toLowerCase() === name?.trim().toLowerCase();
  const file =
    name === undefined
      ? (listable.find(({ type }) => type === "program") ?? listable[0])
      : (listable.find((each) => each.name === name) ?? listable.find(isNamed));
  if (file) return file;
  if (files.some(isNamed)) throw new JszxError(`"${name}" is CODE, not BASIC, so it has no listing.`);
  if (listable.length === 0) throw new JszxError(`${path} holds no BASIC. "jszx tape list" shows what it does hold.`);
  const names = listable.slice(0, MOST_NAMED).map((each) => `"${each.name}"`);
  const more = listable.length > MOST_NAMED ? " and more" : "";
  throw new JszxError(`${path} has no program or array named "${name}". It has ${names.join(", ")}${more}.`);
}

export async function list(path: string, { name, machine }: ListFlags): Promise<void> {
  const spectrum = await withSource(path, (source) =>
    Spectrum.open(source, { fileName: path, load: false, wait: false }),
  );
  const tape = spectrum.kind === "tape" || spectrum.kind === "listing" ? spectrum.deck.tape : undefined;
  const onTape = tape && chooseFile(tape, path, name);
  const memory = spectrum.machine.program();
  const file = onTape ?? (memory && memory.program.length + memory.variables.length > 0 && programFile(memory));
  if (!file) throw new JszxError(`${path} has no BASIC program in its memory.`);

  // Only the TS2068 rounds numbers in a way of its own.
  const savedOn = !tape && spectrum.machine.model.basic === "ts2068" ? "ts2068" : undefined;
  const { text, damage } = await listFile(file, { machine: machine ?? savedOn });
  process.stdout.write(text);
  if (damage || onTape?.health === "damaged") {
    note(damage ?? "The file failed its checksum, so something in this listing is wrong.");
    process.exitCode = 1;
  }
}
