import { firstLineRun, type ProgramLine, type Report, readLines, TOKEN } from "../basic-rom/index.ts";
import type { TapeFile } from "../tape/index.ts";
import { argumentsOf, literalAt, type Statement, statementsOf, stringAt } from "./statements.ts";

/** Hardware or software that adds commands to BASIC, and that we do not have. */
export interface Extension {
  readonly name: string;
  readonly isForTs2068?: boolean;
}

const LARKEN: Extension = { name: "the Larken disk system", isForTs2068: true };
const OLIGER: Extension = { name: "the Oliger disk system", isForTs2068: true };
const AERCO: Extension = { name: "the Aerco disk system", isForTs2068: true };
const MICRODRIVE: Extension = { name: "an Interface 1 and its Microdrives" };
const STAR_DISK: Extension = { name: "a Microdrive or a disk system with commands such as LOAD *" };
const DRIVE: Extension = { name: "a disk drive with a disk in it, such as the +3's" };
const PLUS_D: Extension = { name: "a +D or DISCiPLE disk system" };
export const TR_DOS: Extension = { name: "a Beta Disk interface with TR-DOS" };
const ESXDOS: Extension = { name: "esxDOS" };
const PERCENT: Extension = { name: "ResiDOS, NextBASIC or another BASIC with % commands" };
const BETA_BASIC: Extension = { name: "Beta Basic" };
const NEW_KEYWORDS: Extension = { name: "a BASIC with more keywords, such as Beta Basic" };

const [HASH, PERCENT_SIGN, STAR, DOT, SLASH] = [0x23, 0x25, 0x2a, 0x2e, 0x2f];
const FILE_COMMANDS: readonly number[] = [TOKEN.LOAD, TOKEN.SAVE, TOKEN.MERGE, TOKEN.VERIFY];
const DRIVE_COMMANDS: readonly number[] = [TOKEN.CAT, TOKEN.ERASE, TOKEN.FORMAT, TOKEN.MOVE];
/** Larken takes over the statement after a call to 100 or a PRINT to stream 4. A call to 102 saves all of memory. */
const LARKEN_ENTRIES: readonly number[] = [100, 102];
const LARKEN_STREAM: number = 4;
const TR_DOS_ENTRIES: readonly number[] = [15_360, 15_363, 15_616, 15_619];
const INTERFACE_1_HOOKS = { first: 0x1b, last: 0x32 } as const;
/** The calls that a program begins with: a disk's details, the version, the drive, and opening a file or a folder. */
const ESXDOS_HOOKS: readonly number[] = [0x84, 0x85, 0x88, 0x89, 0x9a, 0xa3, 0xa8, 0xa9, 0xac];
/** Interface 1's channels: Microdrive, network, and RS232 as text or bytes. */
const CHANNEL: RegExp = /^[mntb]$/i;
/** Aerco's commands take one name, whose ending gives the file's type. */
const AERCO_NAME: RegExp = /\.(bas|bin|dat|chr|scr|var|abs|aro|lro|but)$/i;
/** This puts Aerco's ROM in the place of BASIC's. Without the interface, nothing is there. */
const AERCO_PAGING = { port: 244, value: 1 } as const;
/** Beta Basic keeps the functions that it adds in a line 0 of DEF FN statements, and saves it with each program. */
const FEWEST_BETA_FUNCTIONS: number = 8;

/** The extension whose command a statement is. `next` is the statement after it in the same line. */
export function extensionOf(statement: Statement, next?: Statement): Extension | undefined {
  const { pieces } = statement;
  const [first, second, third] = pieces.map(({ code }) => code);
  if (first === undefined || first === TOKEN.REM) return undefined;
  const calls: (number | undefined)[] = argumentsOf(statement, TOKEN.USR);
  if (calls.some((address) => LARKEN_ENTRIES.includes(address!))) return LARKEN;
  if (calls.some((address) => TR_DOS_ENTRIES.includes(address!))) return TR_DOS;
  if (first === TOKEN.PRINT && second === HASH && next) {
    const [stream, end] = literalAt(statement, 2);
    if (stream === LARKEN_STREAM && end === pieces.length) return LARKEN;
  }
  if (first === TOKEN.OUT) {
    const [port, comma] = literalAt(statement, 1);
    if (port === AERCO_PAGING.port && literalAt(statement, comma + 1)[0] === AERCO_PAGING.value) return AERCO;
  }
  if (second === SLASH && first >= TOKEN["DEF FN"]) return OLIGER;
  if (FILE_COMMANDS.includes(first)) {
    if (second === STAR) return CHANNEL.test(stringAt(statement, 2) ?? "") ? MICRODRIVE : STAR_DISK;
    if (/^d[12*]$/i.test(String.fromCharCode(second ?? 0, third ?? 0))) return PLUS_D;
  }
  if (DRIVE_COMMANDS.includes(first) && second !== "!".charCodeAt(0)) {
    const name: string = stringAt(statement, 1) ?? "";
    if (CHANNEL.test(name) || (first === TOKEN.CAT && literalAt(statement, 1)[0] !== undefined)) return MICRODRIVE;
    return AERCO_NAME.test(name) || pieces.at(-1)!.code === ",".charCodeAt(0) ? AERCO : DRIVE;
  }
  if (first === TOKEN["OPEN #"] && pieces.some((_, at) => CHANNEL.test(stringAt(statement, at) ?? "")))
    return MICRODRIVE;
  if ((first === TOKEN.CLS || first === TOKEN.CLEAR) && second === HASH) return MICRODRIVE;
  if (first === DOT) return ESXDOS;
  return first === PERCENT_SIGN ? PERCENT : undefined;
}

/** The extension whose command a program begins with. Its crash may leave no trace of where it was. */
export function extensionAtStart({ type, data, header, autostart = 0 }: TapeFile): Extension | undefined {
  const { lines } = readLines(data.subarray(0, type === "program" ? header!.parameter2 : 0));
  const line: ProgramLine | undefined = firstLineRun(lines, autostart);
  const [first, second] = line ? statementsOf(line.body) : [];
  return first && extensionOf(first, second);
}

export function isBetaBasic([first]: readonly ProgramLine[]): boolean {
  if (first?.number !== 0) return false;
  const isCall = (each: Statement): boolean =>
    each.pieces[0]?.code === TOKEN["DEF FN"] && argumentsOf(each, TOKEN.USR).length > 0;
  return statementsOf(first.body).filter(isCall).length >= FEWEST_BETA_FUNCTIONS;
}

/** Where a program was when it failed. */
export interface Place {
  readonly lines: readonly ProgramLine[];
  readonly line: number;
  readonly statement: number;
  /** The byte after the last RST 8 in its machine code. */
  readonly hook?: number;
}

/** Machine code asks these systems for things with RST 8, which a bare machine takes for an error. */
function hookOwner(code: number = 0): Extension | undefined {
  if (code >= INTERFACE_1_HOOKS.first && code <= INTERFACE_1_HOOKS.last) return MICRODRIVE;
  return ESXDOS_HOOKS.includes(code) ? ESXDOS : undefined;
}

/** The extension for want of which a program failed, if that is why. */
export function missingExtension({ lines, line, statement, hook }: Place, report?: Report): Extension | undefined {
  const statements: Statement[] = statementsOf(lines.find(({ number }) => number === line)?.body ?? new Uint8Array());
  const [before, here, after] = [-2, -1, 0].map((step) => statements[statement + step]);
  if (before && extensionOf(before, here) === LARKEN) return LARKEN;
  const own: Extension | undefined = here && extensionOf(here, after);
  if (own) return own;
  if (isBetaBasic(lines)) return BETA_BASIC;
  const first: number = here?.pieces[0]?.code ?? 0;
  return report?.code === "C" && first >= 0x80 && first < TOKEN.RND ? NEW_KEYWORDS : hookOwner(hook);
}
