/** Opening a disk. It is loaded on demand. */
import { type Disk, hasBootSector } from "../disk/index.ts";
import { JszxError } from "../errors.ts";
import { chooseFile, Machine, runCommand } from "../machine/index.ts";
import type { Tape, TapeFile } from "../tape/index.ts";
import { MODELS } from "../ula/index.ts";
import type { Contents } from "./contents.ts";
import type { OpenOptions } from "./options.ts";

type DiskContents = Extract<Contents, { kind: "disk" }>;

const MOST_FINDINGS = 5;

function loadCommand(file: TapeFile): string {
  if (file.name.includes(":")) throw new JszxError(`${file.name} is in another user area. Load it by typing.`);
  const letter = /^[a-z]/.exec(file.variable ?? "")?.[0] ?? "a";
  const kinds: Partial<Record<TapeFile["type"], string>> = {
    code: " CODE",
    numbers: ` DATA ${letter}()`,
    characters: ` DATA ${letter}$()`,
  };
  const then = runCommand(file);
  return `LOAD "${file.name.replaceAll('"', '""')}"${kinds[file.type] ?? ""}${then ? `: ${then}` : "\n"}`;
}

/**
 * Has a +3 that has just been switched on start its disk, as frames run: by the Loader, or else by typing LOAD for one
 * of `files`, by default the first program. False if there is nothing to start.
 */
export function startDisk(machine: Machine, disk: Disk, files: Tape, wanted?: string | number): boolean {
  const named = (name: string): number => files.files.findIndex((file) => file.name === name.toUpperCase());
  const isProgram = ({ type, name }: TapeFile): boolean => type === "program" && !name.includes(":");
  // The Loader loads a program named DISK, and leaves it at that unless it starts by itself.
  const loader = files.files[named("DISK")];
  const first = loader ? named("DISK") : files.files.findIndex(isProgram);
  const withExtension = typeof wanted === "string" && named(wanted) < 0 ? named(`${wanted}.BAS`) : -1;
  const index = wanted === undefined ? first : withExtension >= 0 ? withExtension : chooseFile(files, wanted, "disk")!;
  if (wanted === undefined && (hasBootSector(disk) || loader?.autostart !== undefined)) machine.press("ENTER");
  else if (index >= 0) machine.type(loadCommand(files.files[index]!));
  else return false;
  return true;
}

/** A +3 with the disk in its drive, and about to start it unless `load` is false. */
export async function machineForDisk(
  { disk, tape: files, notes }: DiskContents,
  options: OpenOptions,
): Promise<Machine> {
  const { machine: model = "plus3", load } = options;
  if (!MODELS[model].devices.includes("upd765")) {
    throw new JszxError(`This is a +3 disk, and the ${MODELS[model].name} has no drive. Leave the machine out.`);
  }
  if (options.usr0) throw new JszxError("A disk cannot be used in USR 0 mode, since 48 BASIC knows nothing of it.");
  const faults = files.findings.filter(({ severity }) => severity !== "note");
  notes.push(...faults.slice(0, MOST_FINDINGS).map(({ message }) => message));
  const machine = await Machine.create(model, options);
  machine.apply({ kind: "device", device: "upd765", input: { disk } });
  if (load !== false && !startDisk(machine, disk, files, load)) {
    notes.push("The disk has no boot sector and no BASIC program, so it has only been put in the drive.");
  }
  return machine;
}
