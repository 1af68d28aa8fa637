import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { loadRoms } from "../../src/basic-rom/index.ts";
import { filesOfDisk } from "../../src/disk/index.ts";
import { blankDisk, History, Replay, RzxRecorder, readDisk, Spectrum, writeDisk } from "../../src/index.ts";
import { jszx, scratch } from "../cli/jszx.ts";
import { lacks } from "../needs.ts";
import { command, openPlus3, savedDisk, withSector } from "./helpers.ts";

/** +3DOS has its own ROM paged in as it saves. */
const dosRom = async () => (await loadRoms("plus3"))[2];
const shown = async () => `byte ${(await dosRom())[8]}`;

async function diskFile(disk) {
  const path = scratch()("game.dsk");
  writeFileSync(path, writeDisk(disk ?? (await savedDisk())));
  return path;
}

describe("the +3", () => {
  it("finds drive A and no drive B, and says when A is empty", async () => {
    const spectrum = await Spectrum.open({ machine: "plus3" });
    expect(spectrum.screen.text()).toContain("Drives A: and M: available");
    await spectrum.type("cat\n");
    await spectrum.waitForText("not ready");
    await spectrum.type("c");
    expect((await spectrum.waitForReport()).text).toMatch(/Drive not ready/);
  });

  it("boots a disk when it is opened, also from a ZIP", async () => {
    const file = writeDisk(await savedDisk());
    for (const bytes of [file, zipSync({ "readme.txt": Uint8Array.of(65), "game.dsk": file })]) {
      const spectrum = await Spectrum.open(bytes);
      await spectrum.settle();
      expect([spectrum.kind, spectrum.machine.model.id, spectrum.screen.lines()[0]]).toEqual([
        "disk",
        "plus3",
        await shown(),
      ]);
    }
  });

  it("lists and loads a file with © in its name", async () => {
    const spectrum = await openPlus3(blankDisk());
    await command(spectrum, 'poke 40000,42: save "set.©" code 40000,1');
    expect(filesOfDisk(spectrum.disk)).toMatchObject({ files: [{ name: "SET.©" }], findings: [] });
    const again = await Spectrum.open(writeDisk(spectrum.disk), { load: 0 });
    await again.settle();
    expect(again.peek(40_000)).toBe(42);
  });

  it("runs a boot sector", async () => {
    // It is entered at FE10. LD A,77; LD (8000),A; JR $
    const data = new Uint8Array(512);
    data.set([0, 0, 40, 9, 2, 1, 3, 2, 0x2a, 0x52]);
    data.set([0x3e, 77, 0x32, 0x00, 0x80, 0x18, 0xfe], 16);
    data[15] = 3 - data.reduce((sum, byte) => sum + byte);
    const spectrum = await Spectrum.open(writeDisk(withSector(blankDisk(), 0, 0, { data })));
    await spectrum.waitFor(() => spectrum.peek(0x8000) === 77, { timeout: 10 });
    expect(spectrum.registers.pc).toBe(0xfe15);
  });

  it("formats a disk that has never been formatted, and again when it is told to go on", async () => {
    const spectrum = await openPlus3({ sides: 1, tracks: [] });
    expect(await command(spectrum, 'format "a:": save "x" code 0,1')).toMatch(/^0 OK/);
    expect(await command(spectrum, 'format "a:"\ny')).toMatch(/^0 OK/);
    await command(spectrum, "cat");
    expect([spectrum.disk.tracks.length, spectrum.screen.text()]).toEqual([40, expect.stringContaining("173K free")]);
  });

  it("still loads a tape", async () => {
    const spectrum = await Spectrum.open(readFileSync("tapes/list-3.5.tap"), { machine: "plus3", load: "HANGMAN" });
    await spectrum.waitForText("-----");
    await spectrum.type("aple");
    expect(spectrum.screen.text()).toContain("SUCCESS");
  });

  it("runs a program from an editor, which still loads from the disk", async () => {
    const spectrum = await openPlus3(await savedDisk());
    spectrum.machine.loadProgram({ bytes: filesOfDisk(spectrum.disk).files[0].data, autostart: 10 });
    await spectrum.waitForText(await shown(), { timeout: 20 });
    expect(spectrum.peek(32_768 + 9)).toBe((await dosRom())[9]);
  });

  it("resumes from SZX and its own state in the middle of a sector, and ends in the same state", async () => {
    const spectrum = await Spectrum.open(writeDisk(await savedDisk()));
    const { machine } = spectrum;
    const drive = () => machine.board.devices.get("upd765").capture();
    await spectrum.waitFor(() => drive().phase === "read" && drive().at > 0 && drive().cylinder > 1);
    const copies = await Promise.all(["szx", "jszx"].map((format) => Spectrum.open(machine.snapshot(format))));
    for (const each of [spectrum, ...copies]) await each.waitForReport();
    const end = (each) => [each.screen.lines()[0], each.machine.board.frame, each.machine.board.tstate, each.registers];
    expect(copies.map(end)).toEqual([end(spectrum), end(spectrum)]);
    expect([end(spectrum)[0], (await Spectrum.open(machine.snapshot("z80"))).machine.model.id]).toEqual([
      await shown(),
      "plus3",
    ]);
  });

  it("rewinds and replays through a SAVE", async () => {
    const spectrum = await openPlus3();
    const { machine, disk: before } = spectrum;
    const [history, recorder] = [new History(machine), new RzxRecorder(machine)];
    await command(spectrum, 'save "x" code 0,3000');
    const after = writeDisk(spectrum.disk);
    const replay = new Replay(recorder.finish());
    const replayed = await replay.open();
    await replayed.waitFor(() => replay.ended);
    history.seek(history.firstFrame);
    expect(spectrum.disk).toBe(before);
    history.seek(history.lastFrame + 1);
    expect([spectrum, replayed].map(({ disk }) => Buffer.compare(writeDisk(disk), after))).toEqual([0, 0]);
    expect(Buffer.compare(writeDisk(before), after)).not.toBe(0);
  });

  it("refuses a state whose disk is not one", async () => {
    const state = (await openPlus3()).machine.capture();
    state.board.devices.upd765.disk = { sides: 1, tracks: [{}] };
    await expect(Spectrum.open(state)).rejects.toThrow(/damaged/);
  });
});

describe("the command line", () => {
  it("boots a disk, or only inserts it, and never changes it", async () => {
    const path = await diskFile();
    const before = readFileSync(path);
    expect((await jszx("run", path)).stdout).toContain(await shown());
    const { stdout, status } = await jszx(
      "run",
      path,
      "--no-load",
      "--type",
      'erase "disk": cat\n',
      "--wait",
      "0 OK",
      "--save-disk",
      `${path}2`,
    );
    expect([status, stdout]).toEqual([0, expect.stringMatching(/BIG +\.BIN +20K/)]);
    expect(readFileSync(path).equals(before)).toBe(true);
    expect((await jszx("run", path, "--save-disk", path)).stderr).toContain("is the input");
    expect(await jszx("run", `${path}2`)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("Nothing was loaded"),
    });
  });

  it("starts a program by name or number, and changes disks", async () => {
    const [path, other] = [scratch()("mine.dsk"), await diskFile()];
    await jszx("run", "--type", '10 print "mine"\nsave "hello.bas"\n', "--save-disk", path);
    for (const args of [[], ["--load", "hello"], ["--file", "1"]])
      expect((await jszx("run", path, ...args)).stdout).toMatch(/^mine/);
    expect((await jszx("run", path, "--load", "x")).stderr).toContain(
      'The disk has no file named "x". It has "HELLO.BAS"',
    );
    const { stdout } = await jszx(
      "run",
      path,
      "--no-load",
      "--insert",
      other,
      "--type",
      'load "disk"\n',
      "--wait",
      "byte",
    );
    expect(stdout).toContain(await shown());
  });

  it("lists, extracts and checks its files", async () => {
    const path = await diskFile();
    expect(JSON.parse((await jszx("tape", "list", path, "--json")).stdout)).toMatchObject({
      format: "dsk",
      findings: [],
      files: [
        { name: "DISK", type: "program", autostart: 10 },
        { name: "BIG.BIN", type: "code", length: 20_000, address: 0 },
        { name: "LONGNAME.DAT", type: "numbers" },
      ],
    });
    expect((await jszx("basic", "list", path)).stdout).toContain('10 LOAD "big.bin"');
    const out = scratch();
    await jszx("tape", "extract", path, "-o", out());
    const big = execFileSync("ls", [out()], { encoding: "utf8" }).match(/^.*BIG.*\.bin$/m)[0];
    expect(
      readFileSync(out(big))
        .subarray(0, 16_384)
        .equals(await dosRom()),
    ).toBe(true);
    expect(JSON.parse((await jszx("tape", "check", path, "--json", "--jobs", "1")).stdout)).toMatchObject([
      { machine: "plus3", verdict: "runs" },
    ]);
  });

  it.each([
    [["--machine", "48"], /has no drive/],
    [["--usr0"], /USR 0/],
  ])("refuses %j", async (args, message) => {
    expect(await jszx("run", await diskFile(), ...args)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  });

  it("says that an image is cut off, and which file that costs", async () => {
    const path = await diskFile();
    writeFileSync(path, readFileSync(path).subarray(0, 256 + 3 * 4864 + 1000));
    const { stdout, status } = await jszx("tape", "list", path);
    expect([status, stdout]).toEqual([
      1,
      expect.stringMatching(/DISK .* good\n.*BIG\.BIN .* damaged.*cut off in track 3/s),
    ]);
    expect((await jszx("run", path, "--frames", "1")).stderr).toMatch(/image is damaged.*BIG\.BIN is damaged/s);
  });

  it("warns of sectors that a protection may need to be weak", async () => {
    const path = await diskFile(withSector(await savedDisk(), 0, 1, { st1: 0x20, st2: 0x20 }));
    expect((await jszx("run", path, "--frames", "1")).stderr).toMatch(/fail their check, in track 0.*copy protection/);
  });
});

describe.skipIf(lacks("dskform", "dsktrans", "cpmcp"))("with libdsk and cpmtools", () => {
  const run = (...args) => execFileSync(args[0], args.slice(1), { stdio: "pipe" });

  it("a file that the +3 saved is read back", async () => {
    const path = await diskFile();
    run("dsktrans", "-itype", "edsk", "-otype", "raw", "-format", "pcw180", path, `${path}.raw`);
    run("cpmcp", "-f", "pcw", "-T", "raw", `${path}.raw`, "0:big.bin", `${path}.bin`);
    const file = readFileSync(`${path}.bin`);
    expect([file.toString("latin1", 0, 8), file.readUInt16LE(16)]).toEqual(["PLUS3DOS", 20_000]);
    expect(file.subarray(128, 128 + 16_384).equals(await dosRom())).toBe(true);
  });

  it.each([
    ["dsk", "pcw180", "173K"],
    ["edsk", "cpcdata", "178K"],
    ["dsk", "cpcsys", "169K"],
    ["edsk", "pcw720", "706K"],
  ])("a %s of the format %s takes a file, which the ROM and our directory both find", async (type, format, free) => {
    const path = scratch()("made.dsk");
    run("dskform", "-type", type, "-format", format, path);
    const { disk, damage } = readDisk(readFileSync(path));
    const spectrum = await openPlus3(disk);
    await command(spectrum, 'cat: save "rom" code 0,40000');
    expect([damage, spectrum.screen.text()]).toEqual([[], expect.stringContaining(`${free} free`)]);
    writeFileSync(path, writeDisk(spectrum.disk));
    expect(JSON.parse((await jszx("tape", "list", path, "--json")).stdout).files).toMatchObject([
      { name: "ROM", length: 40_000, health: "good" },
    ]);
    expect(Buffer.compare(filesOfDisk(spectrum.disk).files[0].data.subarray(0, 16_384), await dosRom())).toBe(0);
  });
});
