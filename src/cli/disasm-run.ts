import { existsSync } from "node:fs";
import { basename } from "node:path";
import { JszxError, listCode, type ModelId, Names, Spectrum, type Tape, type TapeFile } from "../index.ts";
import { identifyFile, isIntelHex, readAnyFile, readCode, readSymbols } from "../internal.ts";
import { readInput } from "./files.ts";
import { osPath } from "./paths.ts";
import { FELL_SHORT, note, print, raiseStatus } from "./terminal.ts";

export interface DisasmOptions {
  name?: string;
  file?: number;
  org?: string;
  symbols?: string[];
  from?: string;
  length?: number;
}

const ADDRESS_SPACE = 0x10000;
const SNAPSHOT_LENGTH = 256;
const SCREEN = { address: 16_384, length: 6912 } as const;

const addressOf = (text: string | undefined, names: Names): number | undefined =>
  text === undefined ? undefined : names.parse(text).address;

async function namesFor(model: ModelId, paths: readonly string[] = []): Promise<Names> {
  const names = new Names(model);
  for (const path of paths) names.add(await readSymbols(readInput(path)));
  return names;
}

function blockNumbered(files: readonly TapeFile[], number: number, org: string | undefined): TapeFile {
  const file = files[number - 1];
  if (!file) throw new JszxError(`The tape has no file ${number}: it has ${files.length}.`);
  if (file.type === "code" || org !== undefined) return file;
  throw new JszxError(`File ${number} is not CODE, so it has no address. To list it all the same, give --org.`);
}

function chooseBlock({ files }: Tape, { name, file: number, org }: DisasmOptions): TapeFile {
  if (number !== undefined) return blockNumbered(files, number, org);
  const code = files.filter((file) => file.type === "code");
  const isScreen = (file: TapeFile): boolean => file.address === SCREEN.address && file.length <= SCREEN.length;
  const headerless = files.find((file) => file.type === "headerless");
  const chosen =
    name === undefined
      ? (code.find((file) => !isScreen(file)) ?? (org === undefined ? undefined : headerless) ?? code[0])
      : (code.find((file) => file.name === name) ??
        code.find((file) => file.name.toLowerCase() === name.trim().toLowerCase()));
  const all = code.map((file) => JSON.stringify(file.name)).join(", ");
  if (chosen && name === undefined && code.length > 1)
    note(`This is "${chosen.name}", of ${all}. Choose with --name or --file.`);
  if (chosen) return chosen;
  if (code.length > 0) throw new JszxError(`The tape has no CODE block named ${JSON.stringify(name)}. It has ${all}.`);
  const advice = headerless ? "To list its headerless block, give --org." : "For BASIC, use jszx basic list.";
  throw new JszxError(`The tape has no CODE block. ${advice}`);
}

function listBlock(bytes: Uint8Array, origin: number, { from, length }: DisasmOptions, names: Names): string {
  if (bytes.length > ADDRESS_SPACE) throw new JszxError("That is more than the 65,536 bytes that a Z80 can address.");
  const start = addressOf(from, names) ?? origin;
  const offset = (start - origin + ADDRESS_SPACE) % ADDRESS_SPACE;
  if (from !== undefined && offset >= bytes.length) {
    throw new JszxError(`Address ${start} is outside the code, which is ${bytes.length} bytes from ${origin}.`);
  }
  return listCode(bytes.subarray(offset, length && offset + length), start, names);
}

async function listing(file: string, options: DisasmOptions): Promise<string> {
  const bytes = readInput(file);
  const fileName = basename(file);
  const names = await namesFor("48", options.symbols);
  const origin = addressOf(options.org, names);
  if (isIntelHex(bytes)) {
    const from = addressOf(options.from, names);
    const all = await readCode(bytes, origin);
    const chosen = all.filter(
      ({ address, bytes }) => from === undefined || (from >= address && from < address + bytes.length),
    );
    return (chosen.length > 0 ? chosen : all)
      .map((part) => listBlock(part.bytes, part.address, options, names))
      .join("");
  }
  const holds = /\.bin$/i.test(file) && origin !== undefined ? undefined : (await identifyFile(bytes, fileName))?.holds;
  if (holds === "rom") return listBlock(bytes, origin ?? 0, options, names);
  if (holds !== "tape" && holds !== "disk" && holds !== "files" && origin !== undefined)
    return listBlock(bytes, origin, options, names);
  const contents = await readAnyFile(bytes, { fileName }).catch((error) => {
    if (holds === undefined) error.message += " For a file of bare machine code, give --org.";
    throw error;
  });
  if ("tape" in contents) {
    const block = chooseBlock(contents.tape, options);
    if (block.health === "damaged") {
      note(`"${block.name}" is damaged, so some of this may be wrong or missing.`);
      raiseStatus(FELL_SHORT);
    }
    return listBlock(block.data, origin ?? block.address!, options, names);
  }
  const { machine } = await Spectrum.open(contents, { wait: false });
  const ownNames = await namesFor(machine.model.id, options.symbols);
  const start = addressOf(options.from, ownNames) ?? machine.board.cpu.pc;
  return listCode(machine.board.read(start, options.length ?? SNAPSHOT_LENGTH), start, ownNames);
}

export async function disasm(argument: string, options: DisasmOptions): Promise<void> {
  // FILE@ADDRESS, as --bin takes it.
  const [, file = argument, org] = (!existsSync(osPath(argument)) && /^(.+)@([^@/\\]+)$/.exec(argument)) || [];
  print((await listing(file, { org, ...options })).trimEnd());
}
