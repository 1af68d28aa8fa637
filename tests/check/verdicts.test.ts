import { describe, expect, test } from "vitest";
import { checkTape, diagnose } from "../../src/check/index.ts";
import { readTape } from "../../src/tape/index.ts";
import { file, filler, jump, saved, standard, tap, tone, tzx } from "../tape/make.ts";
import { program, tapeOf, withCode } from "./programs.ts";

async function check(tape, options?) {
  const checks = [];
  for await (const each of checkTape(tape, options)) checks.push(each);
  return checks;
}
const verdicts = async (tape) => (await check(tape)).map(({ program, verdict }) => `${program}:${verdict}`);
const spoilt = ([header, data], at = 9) => [header, data.with(at, data[at] ^ 0x40)];
const endless = program("endless", ["GO TO 10"]);

describe("verdicts", () => {
  test("every program is loaded, and one that fails does not stop the next", async () => {
    const checks = await check(tapeOf(endless, program("wrong", ["PRINT 1", "PRINT x"]), program("stops", ["STOP"])));
    expect(checks).toMatchObject([
      { program: "endless", verdict: "runs", machine: "48" },
      { program: "wrong", verdict: "report", reason: expect.stringMatching(/^2 Variable not found, 20:1/) },
      { program: "stops", verdict: "runs" },
    ]);
  });

  test("an error counts for thirty seconds after loading, and no longer", async () => {
    const failsAfter = (frames) => program(`${frames}`, [`PAUSE ${frames}`, "RETURN"]);
    expect(await verdicts(tapeOf(failsAfter(1450), failsAfter(1560)))).toEqual(["1450:report", "1560:runs"]);
  });

  test("a program with no autostart is run", async () => {
    expect(await verdicts(tapeOf(file(0, "plain", program("", ["RETURN"])[1].subarray(1, -1))))).toEqual([
      "plain:report",
    ]);
  });

  test("code with no program loads, and its screenshot shows it", async () => {
    const [only] = await check(tapeOf(file(3, "red", new Uint8Array(6912).fill(0x12), 16_384)), { picture: true });
    const [red, green] = only.picture.pixels.subarray(4 * (120 * 320 + 160));
    expect([only.verdict, red > 150, green]).toEqual(["loads", true, 0]);
  });

  test("damage belongs to the program that runs into it", async () => {
    const [header, loader, ...code] = withCode(0xc9, filler(20));
    expect(await verdicts(tapeOf(spoilt(endless), [header, loader], spoilt(code), endless))).toEqual([
      "endless:damaged",
      "loader:damaged",
      "endless:runs",
    ]);
  });

  test("a cut-off tape is damaged, though its loader only waits", async () => {
    const [only] = await check(readTape(tap(...withCode(filler(300))).subarray(0, -101)));
    expect(only).toMatchObject({
      verdict: "damaged",
      reason: expect.stringContaining("ends after 200 of 300 bytes; addresses 32768 to 32967"),
    });
  });

  test("damage that no program meets is still reported", async () => {
    expect(await verdicts(tapeOf(endless, spoilt(file(3, "spare", filler(20)))))).toEqual([
      "endless:runs",
      "spare:damaged",
    ]);
  });

  test("a tape with nothing for LOAD says what it has", async () => {
    expect(await verdicts(tapeOf([saved(0xff, filler(9))]))).toEqual(["null:loads"]);
    expect(await verdicts(tapeOf([saved(0xff, filler(9)).with(3, 0)]))).toEqual(["null:damaged"]);
    expect(await verdicts(readTape(tzx(tone(500, 9))))).toEqual(["null:unreadable"]);
  });

  test("a loader that listens to an endless tape does not hang the check", async () => {
    const blocks = program("waits", ['LOAD ""']).map((block) => standard(block));
    expect(await verdicts(readTape(tzx(...blocks, tone(2168, 5000), jump(-1))))).toEqual(["waits:waiting"]);
  });

  test("a model that was asked for is kept, and a better one is named", async () => {
    const [only] = await check(tapeOf(program("a", ["PRINT FREE"], "ts2068")), { machine: "48" });
    expect(only).toMatchObject({
      machine: "48",
      verdict: "report",
      reason: expect.stringContaining("runs on the Timex Sinclair 2068"),
    });
  });
});

describe("diagnosis", () => {
  // Each line is 4 bytes, REM, 4 letters and ENTER.
  const five = program("five", Array(5).fill("REM abcd"));
  const messageOf = (image) => diagnose(readTape(image))[0].message;

  test("a cut-off program names the lines that are whole", () => {
    expect(messageOf(tap(...five).subarray(0, 24 + 39))).toBe(
      "Block 2 (data of five) ends after 39 of 50 bytes; lines 10 to 30 are whole. It is at offset 21.",
    );
  });

  test("a bad checksum names the line after which the program makes no sense", () => {
    expect(messageOf(tap(...spoilt(five, 1 + 22)))).toContain("its lines stop making sense after line 20");
  });

  test("a screen that has lost its last bytes has its picture but not its colours", () => {
    expect(messageOf(tap(...file(3, "pic", filler(6912), 16_384)).subarray(0, -100))).toContain(
      "the picture is whole, but not its colours",
    );
  });
});

test("a cut-off block with no header is not said to have all its bytes", () => {
  const [{ message }] = diagnose(readTape(tzx(standard(saved(0xff, filler(100)))).subarray(0, 60)));
  expect(message).not.toContain("all its bytes");
  expect(message).toContain("ends after");
});
