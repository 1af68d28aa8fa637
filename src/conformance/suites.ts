import { Gunzip } from "fflate";
import { badArgument } from "../arguments.ts";
import { toBinaryString } from "../bytes.ts";
import { JszxError } from "../errors.ts";
import { identifySnapshot, readSnapshot } from "../snapshot/index.ts";
import { identify, listArchive, readTapeImage } from "../tape/index.ts";
import type { ModelId } from "../ula/index.ts";
import { looksLikeExerciser, runExerciser } from "./cpu/cpm.ts";
import { runFuseCases } from "./cpu/fuse.ts";
import { fuseFileKind } from "./cpu/fuse-files.ts";
import { runSingleStepCases } from "./cpu/single-step.ts";
import { looksLikeSingleStep } from "./cpu/single-step-file.ts";
import type { SuiteOptions, SuiteResult } from "./result.ts";
import { CPU_PROGRAMS } from "./tapes/cpu-programs.ts";
import type { Setup, TestProgram } from "./tapes/program.ts";
import { runTestProgram } from "./tapes/run.ts";
import { ULA_PROGRAMS } from "./tapes/ula-programs.ts";

export interface ConformanceOptions extends SuiteOptions {
  /** Run test tapes on this model only. Default: on each model that they support. */
  machine?: ModelId;
}

export interface SuiteFile {
  name: string;
  bytes: Uint8Array;
  /** Reads the other of Fuse's two files: the one beside this, with that extension. */
  companion(extension: "in" | "expected"): Uint8Array;
}

export interface Suite {
  /** This is a `tests.expected`. Running its `tests.in` too would count each case twice. */
  isCompanion?: boolean;
  run(): SuiteResult | Promise<SuiteResult>;
}

const TAPE_IMAGES: readonly string[] = ["tap", "tzx", "pzx"];
const START: number = 4096;
const GZIP_STEP: number = 16_384;
const LARGEST_UNPACKED: number = 400 * 1024 * 1024;

function decode(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

function gunzip(bytes: Uint8Array): string {
  const decoder = new TextDecoder();
  let text = "";
  const stream = new Gunzip((part) => {
    text += decoder.decode(part, { stream: true });
  });
  for (let at = 0; at < bytes.length; at += GZIP_STEP) {
    try {
      stream.push(bytes.subarray(at, at + GZIP_STEP), at + GZIP_STEP >= bytes.length);
    } catch {
      throw new JszxError("Its gzip data is cut off or damaged. Download it again.");
    }
    if (text.length > LARGEST_UNPACKED) throw new JszxError("It unpacks to over 400 MB. Split it into several files.");
  }
  return text;
}

function findTextSuite({ bytes, companion }: SuiteFile, options: SuiteOptions): Suite | undefined {
  const unpacked = bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzip(bytes) : undefined;
  const start = unpacked?.slice(0, START) ?? decode(bytes.subarray(0, START));
  const text = (): string => unpacked ?? decode(bytes);
  if (looksLikeSingleStep(start)) return { run: () => runSingleStepCases(text(), options) };
  const kind = fuseFileKind(start);
  if (kind === "in") return { run: () => runFuseCases(text(), decode(companion("expected")), options) };
  if (kind === "expected") {
    return { isCompanion: true, run: () => runFuseCases(decode(companion("in")), text(), options) };
  }
  return undefined;
}

/** What a tape or a snapshot holds, once it is unpacked. */
function contentsOf(bytes: Uint8Array, name: string): Uint8Array[] | undefined {
  if (TAPE_IMAGES.includes(identify(bytes, name) ?? ""))
    return readTapeImage(bytes, { name }).files.map(({ data }) => data);
  return identifySnapshot(bytes, name) && Object.values(readSnapshot(bytes, name).state.ram);
}

function setupsFor({ setups, isOneEnough }: TestProgram, machine: ModelId | undefined): readonly Setup[] {
  if (machine) return setups.filter(({ model }) => model === machine);
  return isOneEnough ? setups.slice(0, 1) : setups;
}

function findTapeSuites(file: Uint8Array, contents: Uint8Array[], options: ConformanceOptions): Suite[] {
  const text = contents.map(toBinaryString).join("");
  const programs = [...CPU_PROGRAMS, ...ULA_PROGRAMS].filter(({ mark }) => mark.test(text));
  return programs.flatMap((program) =>
    setupsFor(program, options.machine).map((setup) => ({ run: () => runTestProgram(file, program, setup, options) })),
  );
}

async function findInArchive(archive: Uint8Array, options: ConformanceOptions): Promise<Suite[]> {
  const entries = (await listArchive(archive)).filter(({ format }) => format && TAPE_IMAGES.includes(format));
  const suites: Suite[] = [];
  for (const entry of entries) {
    const bytes = await entry.bytes();
    suites.push(...findTapeSuites(bytes, contentsOf(bytes, entry.path) ?? [], options));
  }
  return suites;
}

/** The suites in a file, recognised by content. A test tape gives one for each machine that it is to run on. */
export async function findSuites(file: SuiteFile, options: ConformanceOptions = {}): Promise<Suite[]> {
  if (!file?.bytes) throw badArgument("The file of findSuites", "{ name, bytes }", file);
  const { bytes, name } = file;
  const textSuite = findTextSuite(file, options);
  if (textSuite) return [textSuite];
  if (identify(bytes, name) === "zip") return findInArchive(bytes, options);
  const contents = contentsOf(bytes, name);
  if (contents) return findTapeSuites(bytes, contents, options);
  const isExerciser = /\.com$/i.test(name) || looksLikeExerciser(toBinaryString(bytes.subarray(0, 0x1_0000)));
  return isExerciser ? [{ run: () => runExerciser(bytes, options) }] : [];
}
