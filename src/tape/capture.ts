import type { DataBlock } from "./blocks.ts";
import { hasText, uint } from "./bytes.ts";
import { dataBlock, HEADER_FLAG, headerBlock, parseHeader } from "./rom-format.ts";
import type { Capture, Header, TapeFile, TapeRecord } from "./tape.ts";

// The Timex clubs' disk systems could save the whole memory of a running machine, at the press of a button.

/** Oliger's begins with 512 bytes of the interface's own RAM, where the registers are. */
export const OLIGER_CAPTURE = { address: 0x3e00, length: 0xc200 } as const;
/** Larken's begins at the screen, or near its end, with the registers written over its colours. */
export const CAPTURE_STARTS: readonly number[] = [OLIGER_CAPTURE.address, 0x4000, 22_490];

/** On a tape, a capture's header has the type that follows the ROM's own four. */
const CAPTURE_TYPE: number = 4;
const SYSVAR = { PPC: 23_621, VARS: 23_627, PROG: 23_635, E_LINE: 23_641, WORKSP: 23_649, END: 23_734 } as const;
const TIMEX_PROG: number = 26_710;
const END_OF_VARIABLES: number = 0x80;
const LAST_LINE: number = 9999;
const NO_AUTOSTART: number = 0x8000;
const MEMORY_SIZE: number = 0x10000;
/** How far into BASIC's workspace the header of a SAVE may lie. */
const WORKSPACE_REACH: number = 64;

const wordIn = ({ address, memory }: Capture, at: number): number => uint(memory, at - address, 2);

export function holdsSystemVariables({ address, memory }: Capture): boolean {
  return address + memory.length >= SYSVAR.END;
}

function withType(header: Uint8Array, type: number): Uint8Array {
  return header.with(1, type);
}

export function captureHeaderBlock(fields: Omit<Header, "type">): DataBlock {
  return dataBlock(HEADER_FLAG, withType(headerBlock({ ...fields, type: "code" }).data, CAPTURE_TYPE).subarray(1, -1));
}

/** A capture's header, as that of CODE. Protected tapes use the same type for their own ends, but not at these addresses. */
export function parseCaptureHeader(data: Uint8Array): Header | undefined {
  const header: Header | undefined = data[1] === CAPTURE_TYPE ? parseHeader(withType(data, 3)) : undefined;
  return header && CAPTURE_STARTS.includes(header.parameter1) ? header : undefined;
}

/** The BASIC program and variables in a capture as a file of their own, if it has any lines. */
function programIn(file: TapeFile, capture: Capture): TapeFile | undefined {
  const [start, variables, end] = [SYSVAR.PROG, SYSVAR.VARS, SYSVAR.E_LINE].map((at) => wordIn(capture, at)) as [
    number,
    number,
    number,
  ];
  const isSound: boolean = start >= SYSVAR.END && start < variables && variables < end;
  if (!isSound || capture.memory[end - 1 - capture.address] !== END_OF_VARIABLES) return undefined;
  const data: Uint8Array = capture.memory.subarray(start - capture.address, end - 1 - capture.address);
  const line: number = wordIn(capture, SYSVAR.PPC);
  const parameter1: number = line <= LAST_LINE ? line : NO_AUTOSTART;
  const header: Header = {
    type: "program",
    name: file.header!.name,
    length: data.length,
    parameter1,
    parameter2: variables - start,
  };
  const { address: _, autostart: __, ...rest } = file;
  return {
    ...rest,
    type: "program",
    length: data.length,
    ...(line <= LAST_LINE && { autostart: line }),
    header,
    data,
    capture,
  };
}

/** CODE that SAVE wrote has its own header in the workspace. LOAD ""CODE brings that to life with no help. */
function isMadeBySave(file: TapeFile, capture: Capture): boolean {
  const at: number = wordIn(capture, SYSVAR.WORKSP) - capture.address;
  return Array.from({ length: WORKSPACE_REACH }).some((_, step) =>
    hasText(capture.memory, at + step, `\x03${file.header!.name}`),
  );
}

/** The program inside a file that is a dump of memory, whatever its header calls it. */
export function capturedProgram(file: TapeFile): TapeFile | undefined {
  if (file.capture) return file.type === "program" ? file : undefined;
  // A tool that knew no better has called it a program with no lines, and a capture ends at the top of memory.
  const isFalseProgram: boolean = file.type === "program" && file.header!.parameter2 === 0;
  const address: number | undefined = isFalseProgram ? MEMORY_SIZE - file.length : file.address;
  return address !== undefined && address <= SYSVAR.PPC ? programIn(file, { address, memory: file.data }) : undefined;
}

/** A tape's files, with each memory capture shown as the program that it holds, or else as CODE. */
export function withCaptures(files: readonly TapeFile[], records: readonly TapeRecord[]): TapeFile[] {
  const hasLoader: boolean = files.some(({ type }) => type === "program");
  return files.map((file) => {
    if (records[file.headerRecord ?? -1]?.data[1] === CAPTURE_TYPE) {
      const capture: Capture = { address: file.address!, memory: file.data };
      return programIn(file, capture) ?? { ...file, capture };
    }
    const program: TapeFile | undefined = capturedProgram(file);
    const capture: Capture | undefined = program?.capture;
    if (!capture || !CAPTURE_STARTS.includes(capture.address)) return file;
    // Many games are one block of CODE that takes in BASIC and starts itself. They are left to the ROM.
    const isStranded: boolean =
      !hasLoader && wordIn(capture, SYSVAR.PROG) === TIMEX_PROG && !isMadeBySave(file, capture);
    return file.type === "program" || isStranded ? program! : file;
  });
}
