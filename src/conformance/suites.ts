import { Gunzip } from "fflate";
import { JszxError } from "../errors.ts";
import { identifySnapshot, readSnapshot } from "../snapshot/index.ts";
import { identify, readTape } from "../tape/index.ts";
import { MODELS, type ModelId } from "../ula/index.ts";
import { looksLikeExerciser, runExerciser } from "./cpu/cpm.ts";
import { runFuseCases } from "./cpu/fuse.ts";
import { fuseFileKind } from "./cpu/fuse-files.ts";
import { runSingleStepCases } from "./cpu/single-step.ts";
import { looksLikeSingleStep } from "./cpu/single-step-file.ts";
import type { SuiteOptions, SuiteResult } from "./result.ts";
import { CPU_PROGRAMS } from "./tapes/cpu-programs.ts";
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
  /** One result, or for a test tape one for each machine. */
  run(options: ConformanceOptions): AsyncIterable<SuiteResult> | Iterable<SuiteResult>;
}

const START: number = 4096;
const GZIP_STEP: number = 16_384;
const LARGEST_UNPACKED: number = 400 * 1024 * 1024;

/** One character for each byte, as marks and opcodes are matched. */
function asText(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length; at += START) text += String.fromCharCode(...bytes.subarray(at, at + START));
  return text;
}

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

function findTextSuite({ bytes, companion }: SuiteFile): Suite | undefined {
  const unpacked = bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzip(bytes) : undefined;
  const start = unpacked?.slice(0, START) ?? decode(bytes.subarray(0, START));
  const text = (): string => unpacked ?? decode(bytes);
  if (looksLikeSingleStep(start)) return { run: (options) => [runSingleStepCases(text(), options)] };
  const kind = fuseFileKind(start);
  if (kind === "in") return { run: (options) => [runFuseCases(text(), decode(companion("expected")), options)] };
  if (kind === "expected") {
    return { isCompanion: true, run: (options) => [runFuseCases(decode(companion("in")), text(), options)] };
  }
  return undefined;
}

/** What a tape or a snapshot holds, once it is unpacked. */
function contentsOf({ bytes, name }: SuiteFile): Uint8Array[] | undefined {
  const format = identify(bytes, name);
  if (format === "tap" || format === "tzx" || format === "pzx")
    return readTape(bytes, { name }).files.map(({ data }) => data);
  return identifySnapshot(bytes, name) && Object.values(readSnapshot(bytes, name).state.ram);
}

function findTapeSuite(file: Uint8Array, contents: Uint8Array[]): Suite | undefined {
  const text = contents.map(asText).join("");
  const programs = [...CPU_PROGRAMS, ...ULA_PROGRAMS].filter(({ mark }) => mark.test(text));
  if (programs.length === 0) return undefined;
  return {
    async *run(options: ConformanceOptions): AsyncIterable<SuiteResult> {
      const { runTestProgram } = await import("./tapes/run.ts");
      for (const program of programs) {
        const setups = program.setups.filter(({ model }) => model === (options.machine ?? model));
        if (setups.length === 0)
          throw new JszxError(`${program.name} does not support the ${MODELS[options.machine!].name}.`);
        for (const setup of setups) yield await runTestProgram(file, program, setup, options);
      }
    },
  };
}

/** Recognises a suite by its content. */
export function findSuite(file: SuiteFile): Suite | undefined {
  const textSuite = findTextSuite(file);
  if (textSuite) return textSuite;
  const contents = contentsOf(file);
  if (contents) return findTapeSuite(file.bytes, contents);
  const isExerciser = /\.com$/i.test(file.name) || looksLikeExerciser(asText(file.bytes.subarray(0, 0x1_0000)));
  return isExerciser ? { run: (options) => [runExerciser(file.bytes, options)] } : undefined;
}
