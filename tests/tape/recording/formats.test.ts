import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { zipSync } from "fflate";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { identify, listArchive, openTape, readTape, Spectrum, TapeError } from "../../../src/index.ts";
import { openTape as openWithoutDecoders } from "../../../src/tape/index.ts";
import { lacks } from "../../needs.ts";
import { bytes, chunk, file, u32 } from "../make.ts";
import { blockPulses, contents, formatChunk, hex, pulseOfBit, randomBytes, record, wav, withHiss } from "./cassette.ts";

const BLOCKS = [...file(3, "first", randomBytes(300)), ...file(3, "second", randomBytes(200, 2))];
const WANTED = BLOCKS.map(hex);
const { samples: clean, at } = record(BLOCKS.map((block) => blockPulses(block)));
const samples = withHiss(clean, 0.02);
const PLAIN = wav([samples]);
const codes = ({ findings }) => findings.map(({ code }) => code);

const folder = mkdtempSync(join(tmpdir(), "jszx-"));
afterAll(() => rmSync(folder, { recursive: true }));

/** Runs a command on IN, and gives what it wrote to OUT. */
function encode(command, extension, input = PLAIN) {
  const paths = { IN: join(folder, "in.wav"), OUT: join(folder, `out.${extension}`) };
  writeFileSync(paths.IN, input);
  rmSync(paths.OUT, { force: true });
  const [program, ...args] = command.split(" ").map((word) => paths[word] ?? word);
  execFileSync(program, args, { stdio: "ignore" });
  return readFileSync(paths.OUT);
}

const COMPRESSED = [
  ["FLAC", "flac", "flac IN -o OUT"],
  ["MP3", "mp3", "lame -q 7 -b 128 IN OUT"],
  ["Vorbis", "ogg", "oggenc -q 5 IN -o OUT"],
  ["Opus", "ogg", "opusenc --comp 0 --bitrate 96 IN OUT"],
  ["Ogg FLAC", "ogg", "flac --ogg IN -o OUT"],
];
const noTools = lacks("sox", "flac", "lame", "oggenc", "opusenc");

describe.skipIf(noTools)("the same blocks come from", () => {
  test.each([
    ...COMPRESSED,
    ["FLAC at 96 kHz, 24 bits, stereo", "flac", "sox IN -r 96000 -b 24 -c 2 OUT"],
    ["FLAC of 8 bits at a rate that only its header can give", "flac", "sox IN -r 70001 -b 8 OUT"],
    ["FLAC with tiny frames", "flac", "flac -b 100 IN -o OUT"],
    ["MP3 with a varying bit rate and tags", "mp3", "lame -V 2 --tt Side-A --add-id3v2 IN OUT"],
    ["MP3 at 22 kHz with no description", "mp3", "lame -t --resample 22.05 -b 64 IN OUT"],
    ["AIFF", "aiff", "sox IN OUT"],
    ["AIFF of 8 bits", "aiff", "sox IN -b 8 OUT"],
    ["AIFF of 24 bits, stereo", "aiff", "sox IN -b 24 -c 2 OUT"],
  ])("%s", async (_, format, command) => {
    const tape = await openTape(encode(command, format));
    expect(contents(tape)).toEqual(WANTED);
    expect(tape).toMatchObject({ format, findings: [] });
    expect(tape.recording.reports[3].start).toBeCloseTo(at(3, 0), 0.8);
  });

  test("AIFF-C of floats", () => {
    expect(contents(readTape(encode("sox IN -e float -b 32 OUT", "aifc")))).toEqual(WANTED);
  });

  test("a FLAC between an MP3's kinds of tag", async () => {
    const tagged = bytes("ID3\x03\0\0\0\0\0\x05hello", encode("flac IN -o OUT", "flac"), "TAG", new Uint8Array(125));
    expect(await openTape(tagged)).toMatchObject({ format: "flac", files: [{}, {}], findings: [] });
  });

  test("an MP3 that has lost its first bytes, or is padded in front", async () => {
    const mp3 = encode("lame -q 7 -b 128 IN OUT", "mp3");
    for (const changed of [mp3.subarray(1000), Buffer.concat([new Uint8Array(500), mp3])])
      expect(contents(await openTape(changed, { name: "side.mp3" }))).toEqual(WANTED);
  });

  test("a FLAC in a ZIP, and in a machine", async () => {
    const flac = encode("flac IN -o OUT", "flac");
    const [entry] = await listArchive(zipSync({ "side.flac": flac }, { level: 1 }));
    expect(contents(await entry.open())).toEqual(WANTED);
    expect(contents((await Spectrum.open(flac, { load: false })).machine.deck.tape)).toEqual(WANTED);
  });

  test.each(COMPRESSED)("two %s files joined end to end, twice", async (_, format, command) => {
    const [one, two] = [encode(command, format), encode(command, format)];
    expect(contents(await openTape(Buffer.concat([one, two])))).toEqual([...WANTED, ...WANTED]);
  });
});

describe.skipIf(noTools).each(COMPRESSED)("a %s file", (_, format, command) => {
  const whole = noTools ? undefined : encode(command, format);
  const offsetOf = (seconds) => Math.round((whole.length * seconds * 44_100) / samples.length);

  test("that is cut gives what it has, and says where it ends", async () => {
    const tape = await openTape(whole.subarray(0, offsetOf(at(3, 1500))));
    expect(contents(tape).slice(0, 2)).toEqual(WANTED.slice(0, 2));
    const cut = tape.findings.find(({ code, block }) => code === "cut-off" && block === undefined);
    expect(Math.abs(cut.seconds - at(3, 1500))).toBeLessThan(1.5);
  });

  test("that is damaged says where, and keeps the time of what follows", async () => {
    const from = offsetOf(at(1, pulseOfBit(900)));
    const tape = await openTape(Buffer.from(whole).fill(0x55, from, from + 1500));
    expect(contents(tape).slice(-2)).toEqual(WANTED.slice(2));
    expect(tape.files[0].health).toBe("damaged");
    expect(tape.recording.reports.at(-1).start).toBeCloseTo(at(3, 0), 0.7);
    const broken = tape.findings.find(({ code }) => code === "broken-audio");
    expect(Math.abs(broken.seconds - at(1, pulseOfBit(900)))).toBeLessThan(1.5);
  });

  test("is read again from the middle, for a block that needs another way of listening", async () => {
    const sides = [samples.slice(), samples.slice()];
    sides[0].set(withHiss(new Float32Array(2000), 1), Math.round(at(3, pulseOfBit(500)) * 44_100));
    sides[1] = sides[1].map((sample) => sample / 2);
    const stereo = command
      .replace("-b 128", "-m s -b 320")
      .replace("--bitrate 96", "--bitrate 400")
      .replace("-q 5", "-q 10");
    const tape = await openTape(encode(stereo, format, wav(sides)));
    expect(contents(tape)).toEqual(WANTED);
    expect(tape.recording.reports.at(-1).channel).toBe("right");
  });

  test("is read or refused with a reason, however it is mutated", async () => {
    vi.spyOn(console, "error").mockImplementation(() => {});
    const original = encode(command, format, wav([samples.subarray(20_000, 100_000)]));
    const edit = fc.tuple(
      fc.oneof(fc.nat(200), fc.nat(original.length - 1)),
      fc.nat(255),
      fc.constantFrom(1, 1, 30, 900),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(edit, { maxLength: 4 }), fc.option(fc.nat(original.length)), async (edits, cut) => {
        const mutant = Uint8Array.from(original.subarray(0, cut ?? undefined));
        for (const [offset, byte, length] of edits) mutant.fill(byte, offset, offset + length);
        const said = await openTape(mutant).then(
          ({ findings }) => JSON.stringify(findings),
          (error) => (error instanceof TapeError ? error.message : Promise.reject(error)),
        );
        expect(said).not.toMatch(/NaN|undefined|null|Infinity/);
      }),
      { seed: 16, numRuns: Number(process.env.JSZX_MUTANTS ?? 20) },
    );
  });
});

test.skipIf(noTools)("Node is kept in its event loop while a decoder starts, and no longer", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const { instantiate } = WebAssembly;
  const timers = [];
  const spy = vi.spyOn(WebAssembly, "instantiate").mockImplementation((...args) => {
    timers.push(vi.getTimerCount());
    return instantiate(...args);
  });
  onTestFinished(() => {
    spy.mockRestore();
    vi.useRealTimers();
  });
  await openTape(encode("lame -q 7 IN OUT", "mp3"));
  expect(new Set(timers)).toEqual(new Set([1]));
  expect(vi.getTimerCount()).toBe(0);
});

describe.skipIf(noTools)("without a decoder", () => {
  test("a FLAC is named, and the way to open it is given", async () => {
    const flac = encode("flac IN -o OUT", "flac");
    expect(identify(flac)).toBe("flac");
    expect(() => readTape(flac)).toThrow(/FLAC is compressed: open it with openTape/);
    await expect(openWithoutDecoders(flac)).rejects.toMatchObject({ code: "needs-decoder" });
  });
});

describe.skipIf(noTools)("an AIFF file", () => {
  test("that is compressed is named", () => {
    const aifc = encode("sox IN OUT", "aifc");
    aifc.write("ulaw", aifc.indexOf("NONE"));
    expect(() => readTape(aifc)).toThrow(/AIFF file is compressed \(ulaw\)/);
  });

  test("is read or refused with a reason, however its header is mutated", () => {
    const original = encode("sox IN -r 11025 OUT trim 0.4 1.7", "aiff");
    fc.assert(
      fc.property(
        fc.array(fc.tuple(fc.nat(99), fc.nat(255)), { maxLength: 3 }),
        fc.option(fc.nat(200)),
        (edits, cut) => {
          const mutant = Uint8Array.from(original.subarray(0, cut ?? undefined));
          for (const [offset, byte] of edits) mutant.fill(byte, offset, offset + 1);
          try {
            return !/NaN|undefined|null|Infinity/.test(JSON.stringify(readTape(mutant).findings));
          } catch (error) {
            return error instanceof TapeError && !/NaN|undefined|Infinity/.test(error.message);
          }
        },
      ),
      { seed: 16, numRuns: 200 },
    );
  });
});

describe("a WAV's length", () => {
  const sound = PLAIN.subarray(44);
  const u64 = (value) => bytes(u32(value % 2 ** 32), u32(Math.floor(value / 2 ** 32)));
  const rf64 = (size) =>
    bytes(
      "RF64",
      u32(-1),
      "WAVE",
      chunk("ds64", bytes(u64(0), u64(size), u64(0), u32(0))),
      formatChunk(),
      "data",
      u32(-1),
    );

  test("is not believed when sound follows it", () => {
    const tape = readTape(wav([samples], { size: 100_000 }));
    expect(contents(tape)).toEqual(WANTED);
    expect(tape.findings).toMatchObject([{ severity: "note", code: "stale-size" }]);
  });

  test("is believed when tags follow it", () => {
    const tape = readTape(Buffer.concat([PLAIN, chunk("LIST", randomBytes(5000))]));
    expect([tape.findings, tape.recording.seconds]).toEqual([[], samples.length / 44_100]);
  });

  test("is in the ds64 chunk of an RF64", () => {
    expect(readTape(Buffer.concat([rf64(sound.length), sound]))).toMatchObject({ files: [{}, {}], findings: [] });
    expect(codes(readTape(Buffer.concat([rf64(2 ** 33), sound])))).toEqual(["cut-off"]);
  });

  test("may pass 4 GB", async () => {
    const head = rf64(2 ** 32 + 2 ** 20);
    const size = head.length + 2 ** 32 + 2 ** 20;
    // At 32 channels of 64 bits that is few enough samples to read in a test.
    head.set(formatChunk({ tag: 3, channels: 32, bits: 64, rate: 768_000 }), head.length - 32);
    const offsets = [];
    const zeros = new Uint8Array(2 ** 20);
    const read = (offset, length) => {
      offsets.push(offset);
      return offset < head.length
        ? bytes(head.subarray(offset), zeros.subarray(0, 2 ** 16)).subarray(0, length)
        : zeros.subarray(0, length);
    };
    const controller = new AbortController();
    const onProgress = () => offsets.at(-1) > 2 ** 32 - 2 ** 20 && controller.abort();
    await expect(openTape({ size, read }, { onProgress, signal: controller.signal })).rejects.toMatchObject({
      name: "AbortError",
    });
  });
});

test.skipIf(noTools).each([
  ["w64", "Wave64"],
  ["caf", "Core Audio"],
  ["au", "Sun audio"],
  ["voc", "Creative Voice"],
])("a recording as %s is named, with what to do", async (extension, name) => {
  await expect(openTape(encode("sox IN OUT", extension))).rejects.toThrow(`${name} recording: convert it`);
});

test.skipIf(noTools)("a big-endian WAV is named, with what to do", async () => {
  await expect(openTape(encode("sox IN -B -b 16 OUT", "wav"))).rejects.toThrow("big-endian WAV recording: convert it");
});
