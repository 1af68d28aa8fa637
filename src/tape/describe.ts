import { type Block, bitCount, type PulsesBlock, T_STATES_PER_MS } from "./blocks.ts";
import { tapeSeconds } from "./duration.ts";
import { isRomExact } from "./rom-format.ts";
import type { Tape, TapeFile } from "./tape.ts";
import { clock, counted, grouped, printable } from "./text.ts";

const SCREEN_ADDRESS: number = 16_384;
const SCREEN_LENGTH: number = 6912;

/** A file's type, with what its header says besides: "Program, starts at line 10". */
export function describeFile(file: TapeFile): string {
  if (file.capture) return file.type === "program" ? "Memory capture, with BASIC" : "Memory capture";
  switch (file.type) {
    case "program":
      return file.autostart === undefined ? "Program" : `Program, starts at line ${file.autostart}`;
    case "numbers":
      return `Number array ${file.variable}()`;
    case "characters":
      return `Character array ${file.variable}()`;
    case "code":
      return file.address === SCREEN_ADDRESS && file.length === SCREEN_LENGTH ? "Screen" : `Code at ${file.address}`;
    case "headerless":
      return "Headerless data";
  }
}

function describePulses({ lengths, repeats }: PulsesBlock): string {
  const count: number = repeats ? repeats.reduce((total, each) => total + each, 0) : lengths.length;
  return lengths.length === 1
    ? `Tone, ${counted(count, "pulse")} of ${grouped(lengths[0]!)} T`
    : counted(count, "pulse");
}

function describe(block: Block, tape: Tape, index: number): string {
  const place = (by: number): string => `block ${index + by + 1}`;
  const duration = (): string =>
    clock(tapeSeconds(tape, { block: index + 1, elapsed: 0 }) - tapeSeconds(tape, { block: index, elapsed: 0 }));
  switch (block.kind) {
    case "data": {
      const speed: string = isRomExact(block) ? "Standard" : block.timing.pilotCount > 0 ? "Turbo" : "Pure";
      return `${speed} data, ${block.usedBits < 8 ? counted(bitCount(block), "bit") : counted(block.data.length, "byte")}`;
    }
    case "pulses":
      return describePulses(block);
    case "symbols":
      return `${tape.format === "pzx" ? "Data" : "Generalized data"}, ${counted(block.data.length, "byte")}`;
    case "samples":
      return `Direct recording, ${duration()}`;
    case "csw":
      return `CSW recording, ${duration()} at ${grouped(block.sampleRate)} Hz`;
    case "pause":
      return `Pause, ${grouped(Math.round(block.tstates / T_STATES_PER_MS))} ms`;
    case "stop":
      return block.only48K ? "Stop the tape on a 48K" : "Stop the tape";
    case "level":
      return `Set the level ${block.level ? "high" : "low"}`;
    case "jump":
      return `Jump to ${place(block.by)}`;
    case "loop":
      return `Loop, ${counted(block.passes, "time")}`;
    case "loop-end":
      return "End of loop";
    case "call":
      return `Call ${block.by.map(place).join(", ")}`;
    case "return":
      return "Return";
    case "select":
      return `Choose: ${block.choices.map(({ text, by }) => `${text} (${place(by)})`).join(", ")}`;
    case "group":
      return `Group: ${block.text}`;
    case "group-end":
      return "End of group";
    case "text":
      return `Text: ${block.text}`;
    case "message":
      return `Message: ${block.text}`;
    case "info":
      return block.fields.map(({ name, text }) => `${name}: ${text}`).join("; ") || "Information (none)";
    case "hardware":
      return `Hardware list, ${counted(block.entries.length, "item")}`;
    case "other":
      return block.text;
  }
}

/** One printable line about a block: "Standard data, 19 bytes". */
export function describeBlock(tape: Tape, index: number): string {
  const block: Block | undefined = tape.blocks[index];
  return block ? printable(describe(block, tape, index)) : "End of tape";
}
