import { openTape } from "../audio/index.ts";
import { isStateFile, readStateFile } from "../machine/index.ts";
import type { SnapshotKind } from "../snapshot/index.ts";
import { FOREIGN_FORMATS, identify, readTapeImage, type TapeFormat } from "../tape/index.ts";
import type { Format, Sample } from "./format.ts";
import { OTHER_MACHINES, OTHER_MACHINES_BY_NAME } from "./other-machines.ts";
import { begins, isNamed, unpadded, wholeFile } from "./source.ts";

const snapshots = (): Promise<typeof import("./snapshots.ts")> => import("./snapshots.ts");
const listings = (): Promise<typeof import("./listings.ts")> => import("./listings.ts");

const LARGEST_ROM = 64 * 1024;
const LARGEST_POK = 1024 * 1024;
const LARGEST_LISTING = 4 * 1024 * 1024;
const LARGEST_REPLAY = 256 * 1024 * 1024;

function tape(id: TapeFormat, name: string): Format {
  return {
    id,
    name,
    holds: "tape",
    extensions: [id],
    sniff: (file) => identify(file.head, file.name) === id,
    read: async (file, options) => ({
      kind: "tape",
      tape: await openTape(file, { ...options, name: options.fileName }),
      notes: [],
    }),
  };
}

/** A TAP has no signature, so a snapshot can start like one. It will not hold a file. */
async function isTap({ head, name, extension, size }: Sample): Promise<boolean> {
  if (identify(head, name) !== "tap") return false;
  if (extension === "tap" || size > head.length) return true;
  return holdsFile(head, name) || !(await snapshots()).identifySnapshot(head, name);
}

function holdsFile(tap: Uint8Array, name: string): boolean {
  try {
    return readTapeImage(tap, { name }).files.some((file) => file.header);
  } catch {
    return false;
  }
}

function snapshot(id: SnapshotKind, name: string): Format {
  return {
    id,
    name,
    holds: "snapshot",
    extensions: [id],
    sniff: async (file) => (await snapshots()).identifySnapshot(file.head, file.name) === id,
    read: async (file, options) => (await snapshots()).snapshotContents(await wholeFile(file, name), options),
  };
}

/** A format whose bytes go as they are to the part that uses them. */
function unparsed(holds: "replay" | "rom", id: string, name: string, limit: number): Omit<Format, "sniff"> {
  return {
    id,
    name,
    holds,
    extensions: [id],
    read: async (file) => ({ kind: holds, bytes: await wholeFile(file, name, limit), notes: [] }),
  };
}

const state: Format = {
  id: "jszx",
  name: "a saved machine",
  holds: "state",
  extensions: ["jszx"],
  sniff: ({ head }) => isStateFile(head),
  async read(file) {
    const bytes = await wholeFile(file, "a saved machine");
    return { kind: "state", bytes, state: readStateFile(bytes), notes: [] };
  },
};

const pok: Format = {
  id: "pok",
  name: "a POK file",
  holds: "pokes",
  extensions: ["pok"],
  sniff: isNamed("pok"),
  async read(file) {
    const bytes = await wholeFile(file, "a POK file", LARGEST_POK);
    return { kind: "pokes", text: (await import("../text.ts")).decodeText(unpadded(bytes)), notes: [] };
  },
};

const plus3dos: Format = {
  id: "plus3dos",
  name: "a +3DOS file",
  holds: "tape",
  sniff: begins("PLUS3DOS\x1a"),
  read: async (file, options) =>
    (await import("./plus3dos.ts")).plus3dosContents(await wholeFile(file, "a +3DOS file"), options),
};

const bareProgram: Format = {
  id: "tokenised",
  name: "a tokenised BASIC program",
  holds: "tape",
  // A line's number is below 16384 and its length below that, which spares most files the closer look.
  sniff: async ({ head }) =>
    head[0]! < 0x40 && head[3]! < 0x40 && (await import("./bare-program.ts")).isBareProgram(head),
  read: async (file, options) =>
    (await import("./bare-program.ts")).bareProgramContents(await wholeFile(file, "a program"), options),
};

const disk: Format = {
  id: "dsk",
  name: "a +3 disk image",
  holds: "disk",
  extensions: ["dsk"],
  sniff: begins("MV - CPC", "EXTENDED CPC DSK"),
  read: async (file, options) => (await import("./disks.ts")).diskContents(await wholeFile(file, "a disk"), options),
};

const listing: Format = {
  id: "listing",
  name: "a BASIC listing",
  holds: "listing",
  extensions: ["bas"],
  sniff: async ({ head, extension }) => extension === "bas" || (await listings()).isListingFile(head),
  read: async (file, options) =>
    (await listings()).listingContents(await wholeFile(file, "a listing", LARGEST_LISTING), options),
};

/**
 * Every kind of file that jszx knows. The first row whose `sniff` says yes is taken, so the surest evidence comes
 * first: a signature, then a structure, then a size, and last a name.
 */
export const FORMATS: readonly Format[] = [
  {
    id: "zip",
    name: "a ZIP archive",
    holds: "files",
    extensions: ["zip"],
    sniff: ({ head }) => identify(head) === "zip",
  },
  tape("tzx", "a TZX tape"),
  tape("pzx", "a PZX tape"),
  tape("csw", "a CSW tape"),
  { ...tape("wav", "a WAV recording"), isSlow: true },
  { ...tape("flac", "a FLAC recording"), isSlow: true },
  { ...tape("mp3", "an MP3 recording"), isSlow: true },
  { ...tape("ogg", "an Ogg recording"), isSlow: true, extensions: ["ogg", "oga", "opus"] },
  { ...tape("aiff", "an AIFF recording"), isSlow: true, extensions: ["aiff", "aif", "aifc"] },
  { ...tape("larken", "a Larken disk image"), extensions: undefined },
  { ...tape("oliger", "an Oliger disk image"), extensions: undefined },
  { ...tape("aerco", "an Aerco disk image"), extensions: undefined },
  state,
  disk,
  { ...unparsed("replay", "rzx", "an RZX recording", LARGEST_REPLAY), sniff: begins("RZX!") },
  // A ROM can begin with anything and a POK file is text, so these two go by their names.
  { ...unparsed("rom", "rom", "a ROM image", LARGEST_ROM), sniff: isNamed("rom") },
  pok,
  { ...tape("tap", "a TAP tape"), sniff: isTap },
  ...OTHER_MACHINES,
  snapshot("szx", "an SZX snapshot"),
  snapshot("z80", "a Z80 snapshot"),
  snapshot("dck", "a DCK cartridge"),
  snapshot("sna", "an SNA snapshot"),
  snapshot("scr", "an SCR screen"),
  plus3dos,
  // What the tape parser can name by itself. A row above that reads one of these takes its place.
  ...FOREIGN_FORMATS.map(
    ({ holdsPrograms, sniff, ...names }): Format => ({
      ...names,
      holds: holdsPrograms ? "programs" : "nothing",
      sniff: ({ head }) => sniff(head),
    }),
  ),
  ...OTHER_MACHINES_BY_NAME,
  bareProgram,
  listing,
];
