import { hex, JszxError, type Spectrum } from "../../index.ts";
import { codeToCome, findRegister, fitValue, type Register, readRegister } from "../../internal.ts";
import { readInput } from "../files.ts";
import { expandPath } from "../paths.ts";
import type { Feature, Run, Step } from "../run/run.ts";

/** One `name=value` of --set or --expect. */
interface Item {
  readonly name: string;
  readonly value: number;
  readonly bits: number;
  read(): number;
  write?(): void;
}

const LARGEST_FILE = 16 * 1024 * 1024;
/** Memory holds values as these registers do. */
const BYTE: Register = { field: "i", shift: 0, bits: 8 };
const WORD: Register = { field: "hl", shift: 0, bits: 16 };

/** Assemblers can write these too. */
const WHOLE_FILE = /\.(tap|tzx|pzx|sna|z80|szx|dsk)$/i;

/** The steps that are made here. None of them lets a tape's loader go on. */
const ownSteps: WeakSet<Step> = new WeakSet();

function own(step: Step): Step {
  ownSteps.add(step);
  return step;
}

async function about(path: string, work: () => Promise<void>): Promise<void> {
  await work().catch((error: unknown) => {
    throw error instanceof JszxError ? new JszxError(`${path}: ${error.message}`, { code: error.code }) : error;
  });
}

export async function setUp(run: Run): Promise<void> {
  for (const path of run.flags.symbols ?? []) {
    const bytes = readInput(await expandPath(path), LARGEST_FILE);
    run.beforeFirstFrame.push((spectrum) => about(path, () => spectrum.loadSymbols(bytes)));
  }
  for (const argument of run.flags.bin ?? []) {
    const [, path = argument, address] = /^(.+)@([^@/\\]+)$(?<!\.(?:hex|ihx|bin))/i.exec(argument) ?? [];
    const bytes = readInput(await expandPath(path), LARGEST_FILE);
    if (address !== undefined) run.beforeFirstFrame.push((spectrum) => spectrum.addressOf(address));
    run.beforeSteps.push((spectrum) =>
      about(path, () => spectrum.loadCode(bytes, address)).catch((error: JszxError) => {
        if (error.code !== "no-address") throw error;
        error.message += WHOLE_FILE.test(path)
          ? ` If it is a tape, a snapshot or a disk, leave out --bin: jszx run ${path}.`
          : ` Write it as ${path}@32768.`;
        throw error;
      }),
    );
  }
}

function itemOf(text: string, spectrum: Spectrum, run: Run): Item {
  const [, name, valueText] = /^\s*([^=]+?)\s*=\s*([^=]+?)\s*$/.exec(text) ?? [];
  if (!name) throw new JszxError(`${JSON.stringify(text)} is not a name and a value, as hl=143 or result=5.`);
  const { names, machine } = spectrum;
  const given = /^(true|false)$/i.test(valueText!) ? Number(/true/i.test(valueText!)) : names.value(valueText!);
  const isSymbol = names.hasSymbol(name);
  if (name.toLowerCase() === "tstates" && !isSymbol) {
    const read = (): number => {
      const call = run.json.calls.at(-1);
      if (call) return call.tstates;
      throw new JszxError("tstates is the time of the last call, so put --call before --expect.");
    };
    return { name, value: given, bits: 0, read };
  }
  const register = isSymbol ? undefined : findRegister(name);
  if (register) {
    const value = fitValue(name, register, given);
    const read = (): number => readRegister(machine.board.cpu, register);
    return { name, value, bits: register.bits, read, write: () => spectrum.setRegisters({ [name]: value }) };
  }
  const [, isWord, place] = /^(word:)?\(?(.*?)\)?$/i.exec(name)!;
  const pointer = names.hasSymbol(place!) ? undefined : findRegister(place!);
  const fixed = pointer?.bits === 16 ? undefined : addressOrRegister(place!, spectrum);
  const address = (): number => fixed ?? readRegister(machine.board.cpu, pointer!);
  const size = isWord ? WORD : BYTE;
  const value = fitValue(isWord || given <= 0xff ? name : `${name}, a byte (word:${name} is two),`, size, given);
  return {
    name,
    value,
    bits: size.bits,
    read: () => (isWord ? spectrum.peekWord(address()) : spectrum.peek(address())),
    write: () => spectrum.poke(address(), isWord ? [value & 0xff, value >> 8] : value),
  };
}

function addressOrRegister(place: string, spectrum: Spectrum): number {
  try {
    return spectrum.addressOf(place);
  } catch (error) {
    if (error instanceof JszxError && error.code === "unknown-name") {
      error.message = `There is no register of that name, and ${error.message}`;
    }
    throw error;
  }
}

function show(value: number, bits: number): string {
  return bits < 8 ? String(value) : `${value} ($${hex(value, bits > 8 ? 4 : 2)})`;
}

const itemsOf = (text: string, spectrum: Spectrum, run: Run): Item[] =>
  text.split(",").map((part) => itemOf(part, spectrum, run));

/** An assembler's tape has a BASIC loader first, and the steps would begin before the routine was there. */
async function loadRoutine(spectrum: Spectrum, address: number): Promise<void> {
  const { machine } = spectrum;
  const file = codeToCome(machine, address);
  if (!file) return;
  const { tape } = spectrum.deck;
  const { block } = tape!.records[file.dataRecord!]!.start;
  const isOver = (): boolean => spectrum.deck.block > block || machine.report !== undefined;
  await spectrum.waitFor(isOver, `the tape's CODE ${JSON.stringify(file.name)} to load`);
}

export const steps: Feature["steps"] = {
  set(text: string, spectrum, run) {
    const items = itemsOf(text, spectrum, run);
    if (items.some(({ write }) => !write)) throw new JszxError("tstates can be expected, and cannot be set.");
    return own((): void => {
      for (const { write } of items) write!();
    });
  },
  call(text: string, spectrum, run) {
    const address = spectrum.addressOf(text);
    if (spectrum.machine.starting && !run.flags.bin && run.steps.every((step) => ownSteps.has(step))) {
      run.beforeSteps.unshift(() => loadRoutine(spectrum, address));
    }
    return own(async (): Promise<void> => {
      const { tstates } = await spectrum.call(address);
      run.json.calls.push({ address, tstates });
      run.lines.push(`${spectrum.names.describe(address)} took ${tstates} T-states`);
    });
  },
  expect(text: string, spectrum, run) {
    const items = itemsOf(text, spectrum, run);
    return own((): void => {
      for (const { name, value, bits, read } of items) {
        if (read() !== value)
          run.shortfalls.push(`Expected ${name} to be ${show(value, bits)}, and it is ${show(read(), bits)}.`);
      }
    });
  },
};
