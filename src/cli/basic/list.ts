import {
  type BasicFile,
  JszxError,
  listFile,
  MODELS,
  type ModelId,
  programFile,
  Spectrum,
  type Tape,
} from "../../index.ts";
import { basicFileOn, type Contents, formatOfName, readAnyFile } from "../../internal.ts";
import { checkOutputs, openOutput } from "../files.ts";
import { openJob, type Row, unreadable } from "../tape/check-job.ts";
import { findTapes } from "../tape/find-tapes.ts";
import { readWithTakes } from "../tape/input.ts";
import { FELL_SHORT, note, raiseStatus, safe } from "../terminal.ts";

export interface ListFlags {
  readonly name?: string;
  readonly file?: number;
  readonly all?: boolean;
  readonly output?: string;
  readonly entry?: string;
  readonly repair?: boolean;
  readonly machine?: ModelId;
}

interface Found {
  readonly file: BasicFile;
  /** Its name as it prints, and its number in `tape list`. A program in a snapshot has neither. */
  readonly name?: string;
  readonly number?: number;
  /** The machine that it was saved on, if that matters. */
  readonly machine?: ModelId;
}

const MOST_NAMED = 20;

function basicOn(tape: Tape): Found[] {
  return tape.files.flatMap((onTape, index) => {
    const file = basicFileOn(tape, index);
    return file ? { file, name: onTape.name, number: index + 1 } : [];
  });
}

async function basicIn(contents: Contents): Promise<Found[]> {
  if ("tape" in contents) return basicOn(contents.tape);
  if (contents.kind !== "snapshot" && contents.kind !== "state") return [];
  const { machine } = await Spectrum.open(contents, { load: false, wait: false });
  const memory = machine.program();
  if (!memory || memory.program.length + memory.variables.length === 0) return [];
  // Only the Timex's own ROM rounds numbers in a way of its own.
  return [{ file: programFile(memory), machine: MODELS[machine.model.id].basic === "ts2068" ? "ts2068" : undefined }];
}

function byNumber(found: readonly Found[], tape: Tape, path: string, wanted: number): Found {
  const chosen = found.find(({ number }) => number === wanted);
  if (chosen) return chosen;
  const file = tape.files[wanted - 1];
  if (!file) throw new JszxError(`${path} has no file ${wanted}: it has ${tape.files.length}.`, { code: "no-file" });
  throw new JszxError(
    `File ${wanted} is ${file.header ? "CODE" : "headerless data"}, not BASIC, so it has no listing.`,
  );
}

function byName(found: readonly Found[], tape: Tape, path: string, wanted: string): Found {
  const isAlike = ({ name = "" }: { name?: string }): boolean =>
    name.trim().toLowerCase() === wanted.trim().toLowerCase();
  const chosen = found.find(({ name }) => name === wanted) ?? found.find(isAlike);
  if (chosen) return chosen;
  if (tape.files.some(isAlike)) throw new JszxError(`"${wanted}" is CODE, not BASIC, so it has no listing.`);
  const names = found.slice(0, MOST_NAMED).map(({ name }) => `"${name}"`);
  const more = found.length > MOST_NAMED ? " and more" : "";
  throw new JszxError(`${path} has no program or array named "${wanted}". It has ${names.join(", ")}${more}.`, {
    code: "no-file",
  });
}

async function choose(contents: Contents, path: string, { name, file }: ListFlags): Promise<Found> {
  const found = await basicIn(contents);
  if (!("tape" in contents)) {
    if (file !== undefined) throw new JszxError(`${path} is no tape, so --file has nothing to choose from.`);
    if (found[0]) return found[0];
    const isMachine = contents.kind === "snapshot" || contents.kind === "state";
    throw new JszxError(isMachine ? `${path} has no BASIC program in its memory.` : `${path} holds no BASIC.`);
  }
  const { tape } = contents;
  if (file !== undefined) return byNumber(found, tape, path, file);
  if (found.length === 0) throw new JszxError(`${path} holds no BASIC. "jszx tape list" shows what it does hold.`);
  const chosen =
    name === undefined
      ? (found.find((each) => each.file.header.type === "program") ?? found[0]!)
      : byName(found, tape, path, name);
  const namesakes = found.filter((each) => each !== chosen && each.name === chosen.name).map(({ number }) => number);
  if (namesakes.length > 0) {
    note(
      `This is file ${chosen.number}. The same name is on file ${namesakes.slice(0, MOST_NAMED).join(", ")}: choose with --file.`,
    );
  }
  return chosen;
}

/** The listing's text. Its damage is reported, after `place` if several are being listed. */
async function textOf({ file, machine }: Found, flags: ListFlags, place = ""): Promise<string> {
  const { text, damage } = await listFile(file, { machine: flags.machine ?? machine });
  for (const remark of file.remarks ?? []) note(place + remark);
  if (damage) {
    note(place + damage);
    raiseStatus(FELL_SHORT);
  }
  return text;
}

async function listAll(paths: readonly string[], flags: ListFlags, write: (text: string) => void): Promise<void> {
  let count = 0;
  const listPrograms = async (path: string, all: readonly Found[]): Promise<void> => {
    for (const found of all.filter(({ file }) => file.header.type === "program")) {
      const place = safe(found.number === undefined ? path : `${path}, file ${found.number}`);
      write(`${count++ > 0 ? "\n" : ""}# ${place}\n${await textOf(found, flags, `${place}: `)}`);
    }
  };
  const passOver = ({ path, reason }: Row): void => {
    note(`${path}: ${reason}`);
    raiseStatus(FELL_SHORT);
  };
  const settings = { repair: flags.repair };
  await findTapes(paths, settings, async (found) => {
    if ("verdict" in found) return passOver(found);
    try {
      const contents = await openJob(found, settings);
      await listPrograms(found.path, await basicIn(contents));
      for (const side of (contents.kind === "tape" && contents.sides) || [])
        await listPrograms(side.name, basicOn(side.tape));
    } catch (error) {
      passOver(unreadable(found.path, error));
    }
  });
  if (count === 0) throw new JszxError(`There is no BASIC program in ${paths.join(", ")}.`);
}

export async function list(paths: readonly string[], flags: ListFlags): Promise<void> {
  const [path = "", ...others] = paths;
  if (others.length > 0 && !flags.all)
    throw new JszxError("Give one file, or add --all to list every program of them all.");
  checkOutputs([flags.output], paths);
  // A folder's files are inputs too, and are not known yet.
  const claimed = formatOfName(flags.output ?? "");
  if (claimed && claimed.holds !== "listing") {
    throw new JszxError(
      `${flags.output} is a name for ${claimed.name}, and a listing is text. End it in .bas or .txt.`,
    );
  }
  const output = flags.output === undefined ? undefined : openOutput(flags.output);
  const write = (text: string): void => void (output ?? process.stdout).write(text);
  if (flags.all) await listAll(paths, flags, write);
  else {
    const contents = await readWithTakes(path, flags, (source, options) =>
      readAnyFile(source, { ...options, anyComputer: false, load: flags.name }),
    );
    write(await textOf(await choose(contents, path, flags), flags));
  }
  output?.commit();
}
