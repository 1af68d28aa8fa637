import { SYSVAR } from "../../basic-rom/index.ts";
import type { Machine } from "../../machine/index.ts";
import { Spectrum } from "../../spectrum/index.ts";
import { frameRate, MODELS } from "../../ula/index.ts";
import { type SuiteOptions, type SuiteResult, Tally } from "../result.ts";
import type { Setup, TestProgram } from "./program.ts";

/** The ROM's routines that scroll the whole screen up a line, and that clear it. */
const CL_SC_ALL: number = 0x0dfe;
const CL_ALL: number = 0x0daf;
const FRAMES_BETWEEN_LOOKS: number = 10;

/** Keeps each line as the ROM is about to wipe it. Returns a function that gives those, and then the screen. */
function recordScreen(machine: Machine, onLine: SuiteOptions["onProgress"]): () => string[] {
  const { board, rom, screen } = machine;
  const wiped: string[] = [];
  const tidy = (lines: string[]): string[] => lines.map((line) => line.trim().replace(/ +/g, " ")).filter(Boolean);
  const keep = (address: number, count: number): void => {
    machine.trap(board.romLocation(rom.basicRom, address), () => {
      for (const line of tidy(screen.lines().slice(0, count))) {
        wiped.push(line);
        onLine?.(line);
      }
    });
  };
  keep(CL_SC_ALL, 1);
  keep(CL_ALL, 24);
  return () => [...wiped, ...tidy(screen.lines())];
}

function runUntil(machine: Machine, seconds: number, text: RegExp | undefined): boolean {
  const lastFrame = machine.board.frame + seconds * frameRate(machine.model);
  while (machine.board.frame < lastFrame) {
    // Answering "scroll?" would hold a key down, and some of these programs test IN from the keyboard's port.
    if (machine.board.peek(SYSVAR.SCR_CT) !== 0xff) machine.poke(SYSVAR.SCR_CT, 0xff);
    const hasEnded = machine.report !== undefined;
    machine.runFrames(FRAMES_BETWEEN_LOOKS);
    if (text ? text.test(machine.screen.text()) : hasEnded) return true;
    if (hasEnded) return false;
  }
  return false;
}

function describeSetup({ model, late }: Setup): string {
  return `${MODELS[model].name}${late ? ", late timing" : ""}`;
}

/** Loads a test program as a user would, runs it to its end and reads its verdicts from the screen. */
export async function runTestProgram(
  file: Uint8Array,
  program: TestProgram,
  setup: Setup,
  { translate, onProgress }: SuiteOptions,
): Promise<SuiteResult> {
  const { machine } = await Spectrum.open(file, { machine: setup.model, lateTiming: setup.late, translate });
  if (program.kempston) machine.setKempston(true);
  const lines = recordScreen(machine, onProgress);
  const { answer, end, seconds } = program;
  const asked = !answer || runUntil(machine, seconds, answer.prompt);
  if (answer && asked) machine.type(answer.text);
  const finished = asked && runUntil(machine, seconds, end);
  // The last line may have been caught half printed.
  machine.runFrames(FRAMES_BETWEEN_LOOKS);

  const tally = new Tally(`${program.name} on the ${describeSetup(setup)}`);
  program.tallyResults(lines(), tally, setup);
  const { passed, failed } = tally.result;
  if (!finished || machine.report?.isError || passed + failed === 0) {
    const differences = [
      { what: "last line", expected: "its final verdict", actual: lines().at(-1) ?? "a blank screen" },
    ];
    tally.fail({ case: "the whole program", differences });
  }
  return tally.finish(machine.board);
}
