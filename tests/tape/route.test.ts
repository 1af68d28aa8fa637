import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Spectrum } from "../../src/index.ts";
import { readTape, tapeSeconds, writeTape } from "../../src/tape/index.ts";
import {
  bytes,
  file,
  filler,
  jump,
  loop,
  pause,
  pureData,
  sequence,
  signal,
  standard,
  tap,
  text,
  tone,
  tzx,
  u16,
} from "./make.ts";

const call = (...by) => bytes(0x26, u16(by.length), ...by.map(u16));
const RETURN = 0x27;
const select = (...by) => bytes(0x28, u16(1 + 4 * by.length), by.length, ...by.map((each) => bytes(u16(each), 1, "x")));
const prints = (name) => file(0, name, bytes(0, 10, u16(name.length + 4), 0xf5, `"${name}"`, 13), 10);
const [head, body] = prints("HELLO");
const bits = (data) => pureData(855, 1710, data, 8, 1000);
const SYNC = sequence(667, 735);

describe.each([
  ["calls", tzx(call(4, 2), jump(5), standard(body), RETURN, standard(head), RETURN, text("x"))],
  ["jumps", tzx(jump(3), standard(body), jump(3), standard(head), jump(-3), text("x"))],
  ["a pilot in a loop", tzx(loop(8, tone(2168, 1000)), SYNC, bits(head), loop(4, tone(2168, 800)), SYNC, bits(body))],
  [
    "a pilot of looped pulses",
    tzx(...[head, body].flatMap((data) => [loop(2000, sequence(2168, 2168)), SYNC, bits(data)])),
  ],
  [
    "one pilot that is called twice",
    tzx(call(5), bits(head), call(3), bits(body), jump(4), tone(2168, 4000), SYNC, RETURN),
  ],
])("a tape with %s", (_, image) => {
  const tape = readTape(image);

  test("has its one file, and nothing wrong", () => {
    expect(tape.files).toMatchObject([{ name: "HELLO", health: "good" }]);
    expect(tape.findings).toEqual([]);
  });

  test("converts in the order that it plays", () => {
    expect(writeTape(tape, "tap").bytes).toEqual(tap(head, body));
  });

  test("is as long as its signal", () => {
    expect(tapeSeconds(tape)).toBeCloseTo(signal(tape).reduce((sum, each) => sum + Math.abs(each), 0) / 3_500_000, 2);
  });

  test.each(["instant", "real"])("runs at %s speed", async (loadSpeed) => {
    const spectrum = await Spectrum.open(image, { machine: "48", loadSpeed });
    expect((await spectrum.waitForReport()).code).toBe("0");
    expect(spectrum.screen.text().split("\n")).toContain("HELLO");
  });
});

test("winding into a call remembers where it returns to", async () => {
  const [otherHead, otherBody] = prints("OTHER");
  const parts = [standard(otherBody), RETURN, standard(otherHead), RETURN];
  const spectrum = await Spectrum.open(tzx(standard(head), standard(body), call(4, 2), jump(5), ...parts), {
    load: "OTHER",
  });
  await spectrum.waitForReport();
  expect(spectrum.screen.text().split("\n")).toContain("OTHER");
});

test("a file in a loop is one file, and is in a TAP once for each pass", () => {
  const tape = readTape(tzx(loop(3, standard(head), standard(body))));
  expect(tape.files).toHaveLength(1);
  expect(writeTape(tape, "tap").bytes).toEqual(tap(head, body, head, body, head, body));
});

test("a tape that starts again for ever is said to, and is converted once", () => {
  const tape = readTape(tzx(standard(head), standard(body), jump(-2)));
  expect(tape.findings).toMatchObject([{ code: "jump-back", block: 2 }]);
  expect(writeTape(tape, "tap")).toEqual({ bytes: tap(head, body), losses: [expect.stringContaining("endless loop")] });
});

test("files that only a choice leads to are kept, and one that nothing leads to is listed last, with a note", () => {
  const [a, b, c] = ["a", "b", "c"].map((name) => file(3, name, filler(5)));
  const blocks = (each) => each.map((data) => standard(data));
  const tape = readTape(tzx(jump(3), ...blocks(c), select(1, 4), ...blocks(a), jump(3), ...blocks(b)));
  expect(tape.files.map(({ name }) => name)).toEqual(["a", "b", "c"]);
  expect(tape.findings.map(({ code, block }) => [code, block])).toEqual([
    ["unreached", 1],
    ["unreached", 2],
  ]);
  const written = writeTape(tape, "tap");
  expect(written.bytes).toEqual(tap(...a, ...b));
  expect(written.losses).toContain("TAP cannot hold a block that is never played (blocks 2, 3).");
});

test("whatever the jumps, a tape that ends is as long as the player takes over it", () => {
  const offset = fc.integer({ min: -6, max: 6 });
  const block = fc.oneof(
    fc.integer({ min: 1, max: 9 }).map((ms) => pause(ms)),
    offset.map((by) => jump(by)),
    fc.array(offset, { maxLength: 3 }).map((by) => call(...by)),
    fc.integer({ min: 0, max: 4 }).map((passes) => bytes(0x24, u16(passes))),
    fc.constantFrom(bytes(0x25), bytes(RETURN)),
  );
  const property = fc.property(fc.array(block, { minLength: 1, maxLength: 12 }), (blocks) => {
    const tape = readTape(tzx(...blocks));
    fc.pre(!writeTape(tape, "tap").losses.some((loss) => loss.includes("endless")));
    expect(tapeSeconds(tape) * 3_500_000).toBeCloseTo(-signal(tape).reduce((sum, each) => sum + each, 0));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
