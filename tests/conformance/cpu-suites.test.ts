import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { findSuites } from "../../src/conformance/index.ts";
import { lacksShared, shared } from "../needs.ts";

const fuseFile = (extension) => readFileSync(`node_modules/z80-test/z80-tests/tests.${extension}`, "utf8");
const SAMPLE = "conformance/single-step-sample.json.gz";

async function run(content, options = {}, expected = "") {
  const file = { name: "", bytes: Buffer.from(content), companion: () => Buffer.from(expected) };
  const [suite] = await findSuites(file, options);
  return suite.run();
}

describe("Fuse's cases", () => {
  it.each([false, "eager"])(
    "pass with translate %s, but for the seven that hardware contradicts",
    async (translate) => {
      const result = await run(fuseFile("in"), { translate }, fuseFile("expected"));
      expect(result).toMatchObject({ passed: 1349, failed: 0, excepted: 7, failures: [] });
      expect(result.translations > 1000).toBe(translate === "eager");
      expect(result.exceptions.map((exception) => exception.case).join(" ")).toBe(
        "37_1 3f edb2_1 edb3_1 edb9_2 edba_1 edbb_1",
      );
    },
  );

  const only = (extension, name) =>
    fuseFile(extension)
      .split("\n\n")
      .find((record) => record.startsWith(`${name}\n`));

  it.each([
    ["02", "5600 0001", "5601 0001", { what: "af", expected: "5601", actual: "5600" }],
    ["02", "0001 5602", "0001 5603", { what: "memptr", expected: "5603", actual: "5602" }],
    ["02", "0 0 0 0 7", "0 0 0 0 8", { what: "T-states", expected: "8", actual: "7" }],
    ["02", "0001 56 -1", "0001 57 -1", { what: "(0001)", expected: "57", actual: "56" }],
    ["02", "0001 56 -1", "", { what: "(0001)", expected: "AD", actual: "56" }],
    ["02", "4 MC 0001", "5 MC 0001", { what: "bus event 3", expected: "MC 0001 at T 5", actual: "MC 0001 at T 4" }],
    ["01", "7 MR 0001 12\n", "", { what: "bus event 4" }],
    ["d3", "PW a2ec a2", "PW a2ec a3", { what: "bus event 5" }],
    ["37_1", "00c5 0000", "00c4 0000", { what: "af", expected: "C4", actual: "ED" }],
    ["37_1", "00c5 0000", "00c5 0001", { what: "bc" }],
  ])("fail when case %s expects not %j but %j", async (name, right, wrong, difference) => {
    const result = await run(only("in", name), {}, only("expected", name).replace(right, wrong));
    expect(result).toMatchObject({
      passed: 0,
      failed: 1,
      excepted: 0,
      failures: [{ case: name, differences: [difference] }],
    });
  });

  it("are refused when a file is cut off", async () => {
    await expect(run(only("in", "02").slice(0, 75), {}, only("expected", "02"))).rejects.toThrow("Line 3 of tests.in");
    await expect(run(only("in", "02"), {}, only("expected", "01"))).rejects.toThrow("has no case 02");
  });
});

describe("SingleStepTests", () => {
  it.skipIf(lacksShared(SAMPLE))("pass, but for SCF and CCF after a prefix", async () => {
    const { passed, failures, excepted, exceptions } = await run(readFileSync(shared(SAMPLE)));
    expect([failures, passed + excepted]).toEqual([[], 32080]);
    for (const exception of exceptions) expect(exception.case).toMatch(/^[DF]D 3[7F] /);
  });

  /** LD (BC),A, from the data sheet. */
  function store() {
    const zeros = "d e f h l af_ bc_ de_ hl_ ix iy sp i im iff1 iff2 q ei p".split(" ").map((name) => [name, 0]);
    const same = { ...Object.fromEntries(zeros), a: 0x56, b: 0x80, c: 0x01 };
    return {
      name: "02 0000",
      initial: { ...same, pc: 0, r: 0, wz: 0, ram: [[0, 2]] },
      final: { ...same, pc: 1, r: 1, wz: 0x5602, ram: [[0x8001, 0x56]] },
      cycles: [
        [0, null, "----"],
        [0, null, "r-m-"],
        [0, 2, "----"],
        [0, null, "----"],
        [0x8001, null, "----"],
        [0x8001, 0x56, "-wm-"],
        [0x8001, null, "----"],
      ],
    };
  }

  it("pass a right case", async () =>
    expect(await run(JSON.stringify([store()]))).toMatchObject({ passed: 1, failed: 0 }));

  it.each([
    ["wz", (test) => test.final.wz++],
    ["q", (test) => test.final.q++],
    ["(8001)", (test) => test.final.ram[0][1]++],
    ["T-states", (test) => test.cycles.push([0, null, "----"])],
    ["bus event 2", (test) => test.cycles.push(...test.cycles.splice(4, 1))],
    ["bus event 3", (test) => Object.assign(test, { ports: [[1, 2, "w"]] })],
  ])("fail on a wrong %s", async (what, spoil) => {
    const test = store();
    spoil(test);
    expect(await run(JSON.stringify([test]))).toMatchObject({ passed: 0, failures: [{ differences: [{ what }] }] });
  });

  it("are refused when cut off, or for another CPU", async () => {
    await expect(run(JSON.stringify([store()]).slice(0, -9))).rejects.toThrow("cut off");
    await expect(run(JSON.stringify([{ ...store(), initial: { pc: 0, s: 0 } }]))).rejects.toThrow("not a Z80 case");
  });
});

describe("a CP/M exerciser", () => {
  /** LD DE,text; LD C,9; CALL 5; then three bytes that end it. */
  const printing = (text, ending = [0xc3, 0, 0]) =>
    Buffer.from([0x11, 0x0b, 0x01, 0x0e, 9, 0xcd, 5, 0, ...ending, ...Buffer.from(`${text}$`)]);

  it("has a case for each verdict that it prints", async () => {
    const result = await run(printing("add....  OK\n\rsub....  ERROR **** crc expected:0a found:0b\n\rTests complete"));
    expect(result).toMatchObject({
      passed: 1,
      failures: [{ case: "sub", differences: [{ expected: "0a", actual: "0b" }] }],
    });
  });

  it("fails if it ends early", async () =>
    expect(await run(printing("add....  OK\n\r"))).toMatchObject({ passed: 1, failed: 1 }));

  it("fails if it halts", async () => {
    expect((await run(printing("Tests complete", [0x76, 0, 0]))).failures[0].differences[0].actual).toBe(
      "it halts at 0108",
    );
  });
});
