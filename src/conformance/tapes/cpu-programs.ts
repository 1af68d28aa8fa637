import { checkLine, countVerdicts, type Setup, type TestProgram } from "./program.ts";

/** These programs need 48K of RAM and the Sinclair ROM. */
const SINCLAIRS: readonly Setup[] = [{ model: "48" }, { model: "128" }, { model: "plus2" }, { model: "plus2a" }];

function woodmass(part: string, key: string): TestProgram {
  return {
    name: `Woodmass's Z80 ${part} test`,
    mark: /Run Z80 MEMPTR test/,
    // Its CRCs depend on the bytes of the 48K's ROM.
    setups: [{ model: "48" }],
    seconds: 3000,
    answer: { prompt: /Exit to BASIC/, text: key },
    end: /All tests finished/,
    tallyResults: (lines, tally) => countVerdicts(lines, tally, /passed$/, /[\dA-F]{4} failed/),
  };
}

export const CPU_PROGRAMS: readonly TestProgram[] = [
  {
    name: "Rak's z80test",
    mark: /all tests passed\./,
    setups: SINCLAIRS,
    isOneEnough: true,
    seconds: 3000,
    end: /Result: .*tests (passed|failed)/,
    tallyResults(lines, tally): void {
      countVerdicts(lines, tally, /\bOK$/, /FAILED/);
      // Its summary is no case of its own, but must agree with those that were counted.
      if (tally.result.failed === 0 && !lines.includes("Result: all tests passed.")) {
        checkLine(lines, tally, "Result:", "all tests passed.");
      }
    },
  },
  {
    name: "ZEX exerciser",
    mark: /Tests complete/,
    setups: SINCLAIRS,
    isOneEnough: true,
    seconds: 20_000,
    end: /Tests complete/,
    tallyResults: (lines, tally) => countVerdicts(lines, tally, /OK$/, /ERROR|CRC:/),
  },
  woodmass("flags", "1"),
  woodmass("MEMPTR", "2"),
  {
    name: "z80bltst",
    mark: /F of IM2 interrupted block inst/,
    setups: SINCLAIRS,
    seconds: 300,
    kempston: true,
    tallyResults: (lines, tally) => countVerdicts(lines, tally, /F: \w\w=\w\w/, /\w\w=!|unexpected|failed/),
  },
  {
    name: "int_skip",
    mark: /ISR entries per \/INT signal/,
    setups: SINCLAIRS,
    seconds: 60,
    end: /DI +\|.*ISR/,
    tallyResults(lines, tally): void {
      countVerdicts(lines, tally, /\|OK/, /\|ERR/);
      checkLine(lines, tally, "ISR entries per /INT signal:", "2");
    },
  },
];
