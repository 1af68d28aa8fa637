import { createTape, type Finding, fileBlocks, type Header, type Tape } from "../tape/index.ts";
import { type DiskFile, readDirectory } from "./directory.ts";
import { type Disk, readingsOf, type Sector, ST2, sizeOf, trackAt } from "./disk.ts";
import { tracksNamed } from "./dsk.ts";
import { HEADER_SIZE, hasAmsdosHeader, plus3dosHeader } from "./headers.ts";

/** What the bytes of a boot sector add up to, for each machine that would start it. */
const BOOT_SUM = { plus3: 3, pcw8256: 255, pcw9512: 1 } as const;
/** A file of more than this does not fit in a block of tape. It is a whole number of records. */
const LONGEST_PART = 0xff80;

function bootSum(disk: Disk): number | undefined {
  const sector = trackAt(disk, 0, 0).sectors.find(({ r }) => r === 1);
  return sector && sector.data.subarray(0, sizeOf(2)).reduce((sum, byte) => sum + byte, 0) & 0xff;
}

/** Whether the +3's Loader would run its first sector. */
export function hasBootSector(disk: Disk): boolean {
  return bootSum(disk) === BOOT_SUM.plus3;
}

/** Timex's drive, which Zebra also sold, has sixteen sectors of 256 bytes to a track, numbered from 0. */
function isTimexFormat(disk: Disk): boolean {
  const { sectors } = trackAt(disk, 0, 0);
  return sectors.length === 16 && sectors.every(({ r, n }) => r < 16 && sizeOf(n) === 256);
}

/** Other computers have disks of the same kind. Gives "an Amstrad CPC", say, if this is plainly for one. */
export function otherComputer(disk: Disk): string | undefined {
  const files = readDirectory(disk)?.files ?? [];
  if (hasBootSector(disk) || files.some(({ bytes }) => plus3dosHeader(bytes))) return undefined;
  if (isTimexFormat(disk)) return "a Timex FDD or Zebra drive";
  if (files.some(({ bytes }) => hasAmsdosHeader(bytes))) return "an Amstrad CPC";
  return bootSum(disk) === BOOT_SUM.pcw8256 || bootSum(disk) === BOOT_SUM.pcw9512 ? "an Amstrad PCW" : undefined;
}

/** What the image holds that a protection may use, and that will not behave here as it does on a real drive. */
function protectionFindings({ sides, tracks }: Disk): Finding[] {
  // A sector of 8K never has a good CRC, and loaders that use one do not mind.
  const isSuspect = (sector: Sector): boolean =>
    (sector.st2 & ST2.dataCrc) !== 0 &&
    sector.n < 6 &&
    sector.data.length >= sizeOf(sector.n) &&
    readingsOf(sector) === 1;
  const faulty = tracks.flatMap(({ sectors }, index) => (sectors.some(isSuspect) ? [Math.floor(index / sides)] : []));
  if (faulty.length === 0) return [];
  const message =
    `The disk has sectors that fail their check, in ${tracksNamed(faulty)}. That is damage, or a copy protection. ` +
    "A protection that needs them to read differently each time will fail, since the image holds only one reading.";
  return [{ severity: "warning", code: "faulty-sectors", message }];
}

interface Part {
  readonly name: string;
  readonly header: Omit<Header, "name" | "length">;
  readonly data: Uint8Array;
  readonly isDamaged: boolean;
  readonly isBare: boolean;
}

function partsOf({ name: plain, user, bytes, isDamaged }: DiskFile): Part[] {
  const name = user === 0 ? plain : `${user}:${plain}`;
  const header = plus3dosHeader(bytes);
  const body = header ? bytes.subarray(HEADER_SIZE, HEADER_SIZE + header.length) : bytes;
  const isCutOff = header !== undefined && body.length < header.length;
  const count = Math.max(1, Math.ceil(body.length / LONGEST_PART));
  return Array.from({ length: count }, (_, index) => ({
    name: count === 1 ? name : `${name} (${index + 1})`,
    header: header ?? { type: "code", parameter1: 0, parameter2: 0x8000 },
    data: body.subarray(index * LONGEST_PART, (index + 1) * LONGEST_PART),
    isDamaged: isDamaged || isCutOff,
    isBare: !header,
  }));
}

/**
 * The disk's files as a tape, so that whatever lists, extracts or converts a tape can do so for a disk. Each file keeps
 * its whole name, though its header has room for only ten characters. `damage` is that of the image.
 */
export function filesOfDisk(disk: Disk, damage: readonly string[] = []): Tape {
  const directory = readDirectory(disk);
  const parts = directory?.files.flatMap(partsOf) ?? [];
  const tape = createTape(
    parts.flatMap(({ name, header, data }) =>
      fileBlocks({ ...header, name: name.length > 10 ? name.replace(/\..*/, "").slice(0, 10) : name }, data),
    ),
  );
  const findings: Finding[] = [
    ...damage.map((message): Finding => ({ severity: "error", code: "damaged-image", message })),
    ...protectionFindings(disk),
  ];
  if (!directory || directory.unreadable > 0) {
    const what = directory?.files.length ? "Some of the disk's directory is" : "The disk's directory is";
    const message = `${what} not in the form of +3DOS. A program that reads the disk itself may not need one.`;
    findings.push({ severity: "note", code: "no-directory", message });
  }
  const bare = parts.filter(({ isBare }) => isBare).map(({ name }) => name);
  if (bare.length > 0) {
    const message = `With no +3DOS header, and so listed as CODE at 0, in whole records of 128 bytes: ${bare.join(", ")}.`;
    findings.push({ severity: "note", code: "no-header", message });
  }
  const files = tape.files.map((file, index) => {
    const { name, isDamaged } = parts[index]!;
    const message = `${name} is damaged: part of it cannot be read from the disk.`;
    if (isDamaged)
      findings.push({ severity: "error", code: "damaged-file", file: index, block: file.block + 1, message });
    return { ...file, name, health: isDamaged ? ("damaged" as const) : file.health };
  });
  return { ...tape, format: "dsk", files, findings };
}
