import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { encodeNumber, TOKEN } from "../src/basic-rom/index.ts";
import { type Block, createTape, fileBlocks, writeTape } from "../src/tape/index.ts";

const [SMALLEST, LARGEST] = [8000, 40_000];
const CODE_ADDRESS: number = 25_000;

/** A number is a literal, a string is text, and an array is bytes. */
function line(number: number, ...parts: (number | string | readonly number[])[]): number[] {
  const text = (from: string): number[] => [...from].map((letter) => letter.charCodeAt(0));
  const body: number[] = parts.flatMap((part) => {
    if (typeof part === "number") return [...text(String(part)), 0x0e, ...encodeNumber(part)];
    return typeof part === "string" ? text(part) : part;
  });
  return [number >> 8, number & 0xff, (body.length + 1) & 0xff, (body.length + 1) >> 8, ...body, 0x0d];
}

/** Tapes that never stop by themselves: half are BASIC that draws, half a loader with code that fills the screen. */
function makeTape(index: number): Uint8Array {
  let seed: number = index + 1;
  const random = (below: number): number => {
    seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((seed / 2 ** 32) * below);
  };
  const size: number = SMALLEST + ((index * 7919) % (LARGEST - SMALLEST));
  const program = (bytes: number[]): Block[] =>
    fileBlocks(
      { type: "program", name: `t${index}`, parameter1: 10, parameter2: bytes.length },
      Uint8Array.from(bytes),
    );

  if (index % 2 === 0) {
    const bytes: number[] = [
      ...line(10, [TOKEN.PLOT, TOKEN.RND], "*", 255, ",", [TOKEN.RND], "*", 100 + random(70)),
      ...line(20, [TOKEN.PRINT, TOKEN.AT], random(20), ",", 0, `;"tape ${index} ";`, [TOKEN.RND]),
      ...line(30, [TOKEN["GO TO"]], 10),
    ];
    for (let number = 100; bytes.length < size; number++) {
      bytes.push(...line(number, [TOKEN.LET], "a=", random(60_000), ":", [TOKEN.PRINT], `"line ${random(1e9)}";a`));
    }
    return writeTape(createTape(program(bytes)), "tap").bytes;
  }
  const start: number[] = line(10, [TOKEN.CLEAR], CODE_ADDRESS - 1, ":", [TOKEN.LOAD], '""', [TOKEN.CODE]);
  const code: Uint8Array = Uint8Array.from({ length: size }, () => random(256));
  // LD HL,4000; then for ever: LD A,R; XOR n; LD (HL),A; INC HL; LD A,H; CP 5B; JR NZ; JR.
  code.set([0x21, 0x00, 0x40, 0xed, 0x5f, 0xee, random(256), 0x77, 0x23, 0x7c, 0xfe, 0x5b, 0x20, 0xf5, 0x18, 0xf0]);
  const blocks: Block[] = [
    ...program([...start, ...line(20, [TOKEN.RANDOMIZE, TOKEN.USR], CODE_ADDRESS)]),
    ...fileBlocks({ type: "code", name: "code", parameter1: CODE_ADDRESS, parameter2: 0x8000 }, code),
  ];
  return writeTape(createTape(blocks), "tzx").bytes;
}

/** Fills a new folder with tapes, and gives its path. */
export function writeTapes(parent: string, count: number): string {
  const folder: string = join(parent, String(count));
  mkdirSync(folder);
  for (let i = 0; i < count; i++) writeFileSync(join(folder, `${i}.${i % 2 ? "tzx" : "tap"}`), makeTape(i));
  return folder;
}
