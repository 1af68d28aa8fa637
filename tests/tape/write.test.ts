import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { zipSync, zlibSync } from "fflate";
import { afterAll, describe, expect, test } from "vitest";
import {
  describeBlock,
  openTape,
  readTape,
  TapeError,
  TapePlayer,
  tapeSeconds,
  writeTape,
} from "../../src/tape/index.ts";
import { lacks } from "../needs.ts";
import {
  bytes,
  chunk,
  file,
  filler,
  jump,
  loop,
  pause,
  pureData,
  pzx,
  saved,
  sequence,
  signal,
  sized,
  standard,
  tap,
  text,
  tone,
  tzx,
  u16,
  u24,
  u32,
} from "./make.ts";

const seeded = (numRuns) => ({ seed: 1982, numRuns });
const convert = (image, format) => writeTape(readTape(image), format);
const code = file(3, "code", filler(100));

const data = fc.uint8Array({ minLength: 1, maxLength: 12 });
const length = fc.oneof(fc.integer({ min: 1, max: 0xffff }), fc.constantFrom(0, 855, 0x8000));
const gap = fc.constantFrom(0, 1, 2, 1000);
const bit = fc.integer({ min: 0, max: 1 });
const used = fc.integer({ min: 1, max: 8 });
const lengths = fc.array(length, { minLength: 1, maxLength: 4 });
const of = (make, ...parts) => fc.tuple(...parts).map((values) => make(...values));
const symbol = of((start, a, b) => bytes(start, u16(a), u16(b)), fc.nat(3), length, length);
const tzxSound = fc.oneof(
  of(
    (t, n, u, p, d) => bytes(0x11, ...t.map(u16), u16(n), u, u16(p), u24(d.length), d),
    fc.array(length, { minLength: 5, maxLength: 5 }),
    fc.nat(9),
    used,
    gap,
    data,
  ),
  of(tone, length, fc.nat(9)),
  lengths.map((each) => sequence(...each)),
  of(pureData, length, length, data, used, gap),
  of((t, p, u, d) => bytes(0x15, u16(t), u16(p), u, u24(d.length), d), length, gap, used, data),
  of(
    (p, d) =>
      sized(
        0x18,
        u16(p),
        u24(22_050),
        1,
        u32(d.length),
        d.map((run) => run || 1),
      ),
    gap,
    data,
  ),
  of(
    (p, a, b, c, d) => sized(0x19, u16(p), u32(1), 2, 1, u32(d.length * 8), 2, 2, a, 0, u16(3), b, c, d),
    gap,
    symbol,
    symbol,
    symbol,
    data,
  ),
  gap.map(pause),
  bit.map((level) => sized(0x2b, level)),
  fc.constant(text("note")),
);
const anyTzx = fc
  .array(fc.oneof(tzxSound, tzxSound, of(loop, fc.nat(3), tzxSound)), { minLength: 1, maxLength: 6 })
  .map((blocks) => tzx(...blocks));
const pzxChunk = fc.oneof(
  lengths.map((each) => chunk("PULS", ...each.map((t) => bytes(u16(0x8003), u16(0x8000 | (t & 1)), u16(t))))),
  of(
    (level, tail, a, b, d) =>
      chunk(
        "DATA",
        u32(level * 2 ** 31 + d.length * 8 - 3),
        u16(tail),
        a.length,
        b.length,
        ...[...a, ...b].map(u16),
        d,
      ),
    bit,
    length,
    lengths,
    lengths,
    data,
  ),
  of((level, t) => chunk("PAUS", u32(level * 2 ** 31 + t)), bit, fc.constantFrom(1, 3500, 7000, 100_001, 400_000_001)),
  fc.constant(bytes(chunk("PULS", u16(70), u16(80)), chunk("STOP", u16(0)))),
);
const anyPzx = fc.array(pzxChunk, { minLength: 1, maxLength: 6 }).map((chunks) => pzx(...chunks));
const anyTap = fc
  .array(
    of((name, contents) => file(3, name, contents), fc.stringMatching(/^[a-z]{1,10}$/), data),
    { minLength: 1, maxLength: 2 },
  )
  .map((files) => tap(...files.flat()));

/** The signal without the edge that a player adds at a stop or at the end, which depends on how it is spelt. */
const edges = (tape) =>
  signal(tape).filter((run, i, runs) => !(i === runs.length - 1 || run === "stop" || runs[i + 1] === "stop"));

describe("write, then read", () => {
  test.each(["tap", "tzx", "pzx", "wav"])("a TAP that goes through %s comes back byte for byte", (format) => {
    const property = fc.property(anyTap, (image) => {
      const written = convert(image, format);
      expect(written.losses).toEqual([]);
      expect(convert(written.bytes, "tap")).toEqual({ bytes: image, losses: [] });
    });
    fc.assert(property, seeded(format === "wav" ? 4 : 25));
  });

  test.each(["tzx", "pzx"])("any TZX written as %s has the same signal", (format) => {
    fc.assert(
      fc.property(
        anyTzx,
        (image) => void expect(signal(readTape(convert(image, format).bytes))).toEqual(signal(readTape(image))),
      ),
      seeded(300),
    );
  });

  test.each(["tzx", "pzx"])("any PZX written as %s has the same edges", (format) => {
    const silence = chunk("PULS", u16(500), u16(500), u16(500));
    const property = fc.property(anyPzx, (image) => {
      const ended = bytes(image, silence);
      expect(edges(readTape(convert(ended, format).bytes))).toEqual(edges(readTape(ended)));
    });
    fc.assert(property, seeded(300));
  });

  test("a TZX's information and control blocks come back byte for byte", () => {
    const archive = bytes(0x32, u16(9), 2, 0, 2, "Hi", 0xff, 2, "\xa3\r");
    const steering = [
      jump(2),
      bytes(0x26, u16(1), u16(2)),
      bytes(0x28, u16(5), 1, u16(-2), 1, "B"),
      [0x27],
      sized(0x2a),
    ];
    const notes = [
      archive,
      bytes(0x21, 1, "G"),
      [0x22],
      bytes(0x31, 5, 1, "M"),
      bytes(0x33, 1, 0, 3, 1),
      sized(0x4b, 9),
    ];
    const image = tzx(...notes, ...steering, standard(code[0], 7));
    expect(convert(image, "tzx")).toEqual({ bytes: image, losses: [] });
  });

  test("a jump still lands on its block when the blocks that it crosses are split", () => {
    const image = tzx(
      jump(2),
      sized(0x19, u16(0), u32(0), 0, 0, u32(0), 0, 0),
      bytes(0x32, u16(1), 0),
      jump(3),
      bytes(0x32, u16(1), 0),
      sequence(5),
      sequence(7),
    );
    expect(signal(readTape(convert(image, "tzx").bytes))[0]).toBe(-7);
  });
});

describe("a conversion says what it loses", () => {
  test("TAP loses timing, custom signals, stops and text, and keeps the bytes", () => {
    const turbo = bytes(0x11, ...[1000, 300, 400, 400, 800, 2000].map(u16), 8, u16(1000), u24(4), saved(0xff, [1, 2]));
    const written = convert(tzx(text("x"), turbo, tone(500, 9), pause(0)), "tap");
    expect(written.bytes).toEqual(tap(saved(0xff, [1, 2])));
    expect(written.losses).toEqual([
      "TAP cannot hold custom timing (block 2).",
      "TAP cannot hold text and information (block 1).",
      "TAP cannot hold a custom signal (block 3).",
      "TAP cannot hold a stop (block 4).",
    ]);
  });

  test.each(["pzx", "wav"])("%s cuts an endless loop short", (format) => {
    expect(convert(tzx(tone(500, 9), jump(-1)), format).losses).toEqual([expect.stringContaining("endless loop")]);
  });

  test("a tape that would make a WAV of days is refused", () => {
    expect(() => convert(tzx(loop(65_535, tone(65_535, 65_535))), "wav")).toThrow("2 GB");
    expect(() => convert(tzx(loop(65_535, tone(1, 65_535))), "wav")).toThrow("too short");
  });
});

describe("a mutated file gives a tape or our own error", () => {
  const runs = bytes(filler(200).map((run) => run || 1));
  const originals = {
    tap: anyTap,
    tzx: anyTzx,
    pzx: anyPzx,
    csw: fc.constantFrom(
      bytes("Compressed Square Wave\x1a", 1, 1, u16(44_100), 1, 0, 0, 0, 0, runs),
      bytes("Compressed Square Wave\x1a", 2, 0, u32(44_100), u32(200), 2, 0, 0, new Uint8Array(16), zlibSync(runs)),
    ),
    wav: fc.constant(convert(tzx(tone(2168, 300), sequence(667, 735), pureData(855, 1710, filler(9))), "wav").bytes),
    zip: fc.constant(
      zipSync({ "a.tap": tap(...code), "b.zip": zipSync({ "c.tap": tap(...code) }) }, { mtime: "1982-04-23" }),
    ),
  };
  const changes = fc.array(
    fc.tuple(
      fc.oneof(fc.nat(60), fc.nat()),
      fc.oneof(fc.nat(255), fc.constantFrom(0, 255), fc.integer({ min: 0x10, max: 0x40 })),
    ),
    { minLength: 1, maxLength: 5 },
  );

  test.each(Object.keys(originals))("%s", async (format) => {
    const property = fc.asyncProperty(
      originals[format],
      changes,
      fc.option(fc.nat(), { freq: 2 }),
      async (original, edits, cut) => {
        const image = original.slice(0, cut === null ? undefined : cut % original.length);
        for (const [at, byte] of edits) image[at % image.length] = byte;
        const tape = await openTape(image, { name: `a.${format}` }).catch(
          (error) => void expect(error).toBeInstanceOf(TapeError),
        );
        if (!tape) return;
        const player = new TapePlayer(tape);
        for (let i = 0; i < 500; i++) if (!Number.isInteger(player.next())) expect.fail("a pulse is no whole number");
        player.skipRecord();
        expect(tapeSeconds(tape)).toBeGreaterThanOrEqual(0);
        expect(tape.blocks.map((_, i) => describeBlock(tape, i)).join()).not.toMatch(/\p{Cc}|undefined|NaN/u);
        expect(readTape(writeTape(tape, "tzx").bytes).format).toBe("tzx");
      },
    );
    await fc.assert(property, seeded(format === "wav" ? 40 : 250));
  });
});

describe.skipIf(lacks("tape2pulses"))("Fuse's utilities", () => {
  const folder = mkdtempSync(join(tmpdir(), "jszx-"));
  const put = (name, contents) => {
    writeFileSync(join(folder, name), contents);
    return join(folder, name);
  };
  afterAll(() => rmSync(folder, { recursive: true }));

  test.each(["tap", "tzx", "pzx"])("tape2pulses hears our pulses in our %s", (format) => {
    const tape = readTape(tap(...code));
    execFileSync("tape2pulses", [put(`a.${format}`, writeTape(tape, format).bytes), join(folder, "pulses")]);
    const theirs = readFileSync(join(folder, "pulses"), "latin1")
      .split("\n")
      .map((line) => Number.parseInt(line, 10));
    const player = new TapePlayer(tape);
    const ours = Array.from({ length: 20_000 }, () => player.next());
    // Their pauses differ in level and have no closing edge, so pauses are left out.
    const sounds = (pulses) => pulses.filter((pulse) => pulse > 0 && pulse < 3500);
    expect(sounds(ours)).toEqual(sounds(theirs));
  });

  test("audio2tape loads our WAV", () => {
    const wav = put("a.wav", convert(tap(...code), "wav").bytes);
    execFileSync("audio2tape", ["-r", wav, join(folder, "heard.tzx")], { stdio: "ignore" });
    expect(readTape(readFileSync(join(folder, "heard.tzx"))).files).toMatchObject([
      { name: "code", data: filler(100) },
    ]);
  });
});
