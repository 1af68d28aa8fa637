import { JszxError } from "../../errors.ts";
import { BareZ80, hex } from "../../z80/index.ts";
import { type SuiteOptions, type SuiteResult, Tally } from "../result.ts";

const WARM_BOOT: number = 0x0000;
const BDOS: number = 0x0005;
const LOAD_ADDRESS: number = 0x0100;
/** The word after the jump at BDOS. Programs take it for the top of their memory. */
const BDOS_BODY: number = 0xfe00;
const CALL = { exit: 0, printCharacter: 2, printString: 9 } as const;
const OPCODE = { jp: 0xc3, ret: 0xc9 } as const;
const STRING_END: number = 0x24;

/** The core counts T-states in 23 bits. */
const SLICE: number = 8_000_000;
/** ZEXALL takes 47,000 million T-states, and prints 2,500 characters. Past these, a program is taken to have hung. */
const MOST_TSTATES: number = 100_000_000_000;
const MOST_CALLS: number = 100_000;
const LONGEST_LINE: number = 200;

/** It prints through CP/M, and it talks of tests. */
export function looksLikeExerciser(text: string): boolean {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are the bytes of CALL 5 and JP 5
  return text.length < BDOS_BODY - LOAD_ADDRESS && /[\xcd\xc3]\x05\x00/.test(text) && /(OK|complete)\s*\$/.test(text);
}

function printed({ cpu, memory }: BareZ80): string {
  if ((cpu.bc & 0xff) === CALL.printCharacter) return String.fromCharCode(cpu.de & 0xff);
  if ((cpu.bc & 0xff) !== CALL.printString) return "";
  const rest = memory.subarray(cpu.de);
  return String.fromCharCode(...rest.subarray(0, Math.max(0, rest.indexOf(STRING_END))));
}

/** Runs a program with just enough of CP/M to print. Returns what went wrong, if it did not end by itself. */
function runProgram(z80: BareZ80, onLine: (line: string) => void): string | undefined {
  const { cpu } = z80;
  let line = "";
  let fault: string | undefined = "it never ends";
  for (let tstates = 0, calls = 0; tstates < MOST_TSTATES && calls < MOST_CALLS; tstates += z80.tstate) {
    z80.tstate = 0;
    const stopped = z80.run(SLICE) === "stop";
    if (cpu.halted || (stopped && (cpu.pc === WARM_BOOT || (cpu.bc & 0xff) === CALL.exit))) {
      fault = cpu.halted ? `it halts at ${hex((cpu.pc - 1) & 0xffff, 4)}` : undefined;
      break;
    }
    if (!stopped) continue;
    calls++;
    const lines = (line + printed(z80)).split(/[\r\n]+/);
    line = lines.pop()!.slice(0, LONGEST_LINE);
    for (const whole of lines) onLine(whole);
  }
  onLine(line);
  return fault;
}

/** ZEXDOC, ZEXALL and their like. Each line that ends in OK or has ERROR is a case. */
export function runExerciser(program: Uint8Array, { translate, onProgress }: SuiteOptions): SuiteResult {
  if (program.length > BDOS_BODY - LOAD_ADDRESS) throw new JszxError("It is too big to be a CP/M program.");
  const z80 = new BareZ80({ translate });
  z80.memory.set(program, LOAD_ADDRESS);
  z80.memory.set([OPCODE.jp, BDOS_BODY & 0xff, BDOS_BODY >> 8], BDOS);
  z80.memory[BDOS_BODY] = OPCODE.ret;
  Object.assign(z80.cpu, { pc: LOAD_ADDRESS, sp: BDOS_BODY - 2 });
  z80.addStop(WARM_BOOT);
  z80.addStop(BDOS_BODY);

  const tally = new Tally("CP/M exerciser");
  let last = "";
  const fault = runProgram(z80, (line) => {
    if (line.trim() === "") return;
    last = line.trim();
    onProgress?.(last);
    const [, name = "", verdict] = /^(.*?)[. ]*\b(OK$|ERROR.*)/.exec(last) ?? [];
    const [, expected, actual] = /expected:\s*(\w+)\s+found:\s*(\w+)/.exec(last) ?? [];
    if (expected && actual) tally.fail({ case: name, differences: [{ what: "CRC", expected, actual }] });
    else if (verdict) tally.check(name, "verdict", "OK", verdict);
  });
  const { passed, failed } = tally.result;
  if (fault || !/complete/i.test(last)) tally.check("the whole program", "last words", "Tests complete", fault ?? last);
  // The preliminary tests that come with ZEXALL report nothing but their end.
  else if (passed + failed === 0) tally.pass();
  return tally.finish(z80);
}
