import { MODELS, type ModelId } from "../../ula/index.ts";
import { checkLine, countVerdicts, type Setup, type TestProgram } from "./program.ts";

const EARLY_48K: Setup = { model: "48" };
const LATE_48K: Setup = { model: "48", late: true };
const WITH_128K_ULA: readonly Setup[] = [{ model: "128" }, { model: "plus2" }];
const PLUS_2A: Setup = { model: "plus2a" };

const has48KUla = (model: ModelId): boolean => MODELS[model].paging === "none";

function timing({ late }: Setup): string {
  return late ? "Late" : "Early";
}

function halt2int(name: string, mark: RegExp, setups: readonly Setup[]): TestProgram {
  return {
    name,
    mark,
    setups,
    seconds: 60,
    tallyResults: (lines, tally, setup) => checkLine(lines, tally, "Float:", `${timing(setup)} HALT: ${timing(setup)}`),
  };
}

export const ULA_PROGRAMS: readonly TestProgram[] = [
  {
    name: "fusetest",
    mark: /High port contention/,
    setups: [EARLY_48K, LATE_48K, ...WITH_128K_ULA, PLUS_2A],
    seconds: 300,
    tallyResults: (lines, tally) =>
      countVerdicts(lines, tally, /passed$/, /failed|incomplete|unknown|no sync|no contention|negative/),
  },
  {
    name: "Butler's timing tests",
    mark: /Early\/Late Timing/,
    setups: [EARLY_48K, LATE_48K],
    seconds: 1000,
    answer: { prompt: /leave blank/, text: "\n" },
    end: /All Tests Complete|tests failed|Press any key for next|UNKNOWN TIMING/,
    tallyResults(lines, tally, setup): void {
      checkLine(lines, tally, "TYPE", `${setup.late ? 2 : 1} (${timing(setup)}) timings detected.`);
      countVerdicts(lines, tally, /(?<!%) Pass$/, /Fail$/);
    },
  },
  {
    name: "floatspy",
    mark: /FLOATING BUS test program/,
    setups: [EARLY_48K, ...WITH_128K_ULA],
    seconds: 3000,
    answer: { prompt: /IN\(\) BYTE/, text: "t" },
    end: /Floating bus +(OK|errors)|BUS=/,
    tallyResults: (lines, tally, { model }) =>
      checkLine(lines, tally, "Floating bus", `OK for ULA ${has48KUla(model) ? 48 : 128}K`),
  },
  halt2int("HALT2INT", /^(?!.*RAM x @ #C000).*ADDR {2}CYCLE R/s, [EARLY_48K, LATE_48K]),
  halt2int("HALT2INT 128", /RAM x @ #C000/, [...WITH_128K_ULA, { model: "128", late: true }]),
  {
    name: "EIHALT",
    mark: /EI\/HALT at INT/,
    setups: [EARLY_48K, ...WITH_128K_ULA, PLUS_2A],
    seconds: 60,
    // The figures are those in its author's photographs of real machines.
    tallyResults(lines, tally, { model }): void {
      checkLine(lines, tally, "EI at INT:", `Passed (${has48KUla(model) ? "110E" : "114D"})`);
      checkLine(lines, tally, "EI/HALT at INT:", "Passed (00)");
    },
  },
  {
    name: "ULA test 3",
    mark: /ULA test 3 by JB/,
    setups: [EARLY_48K, ...WITH_128K_ULA],
    seconds: 120,
    end: /^ (14353|14379)/m,
    tallyResults: (lines, tally, { model }) =>
      checkLine(lines, tally, has48KUla(model) ? "14337" : "14363", "FF FF 00 40 01 41 FF FF"),
  },
  {
    name: "Rak's timing test",
    mark: /contended NOP/,
    setups: [EARLY_48K, { model: "plus2", late: true }],
    seconds: 120,
    answer: { prompt: /Choose test/, text: "0\n" },
    end: /^14376/m,
    tallyResults(lines, tally, { model }): void {
      const [frame, row, times] = has48KUla(model)
        ? ["69888", "14336", "10 9 8 7 6 5 4 4"]
        : ["70908", "14360", "4 4 4 10 9 8 7 6"];
      checkLine(lines, tally, "Frame duration:", frame);
      checkLine(lines, tally, row, times);
    },
  },
];
