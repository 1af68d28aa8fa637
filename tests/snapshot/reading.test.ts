import { describe, expect, it } from "vitest";
import { identifySnapshot, readSnapshot, snapshotFormatOf, writeSnapshot } from "../../src/snapshot/index.ts";
import { powerOnState } from "../../src/ula/index.ts";
import { z80State } from "./states.ts";

const dck = (bank, types, size) => Uint8Array.from([bank, ...types, ...new Uint8Array(size).fill(0xaa)]);

describe("identifying", () => {
  it.each(["sna", "z80", "szx"])("knows %s whatever it is called", (format) => {
    const bytes = writeSnapshot(powerOnState("48"), format);
    for (const name of ["", "game.tap", "GAME.SNA", "game.z80"]) expect(identifySnapshot(bytes, name)).toBe(format);
  });

  it("does not take a listing that is as long as a screen for one", () => {
    expect(identifySnapshot(Buffer.from("10 REM x\n".repeat(768)), "long.bas")).toBeUndefined();
  });

  it("does not take assembly source for a snapshot because it is named .z80", () => {
    expect(identifySnapshot(Buffer.from("\tld a,2\n".repeat(9000)), "game.z80")).toBeUndefined();
  });

  it("names a damaged file by its extension", () => {
    expect(identifySnapshot(new Uint8Array(100), "CUT.SNA")).toBe("sna");
    expect(identifySnapshot(new Uint8Array(100), "cut.bin")).toBeUndefined();
  });

  it("picks the format to write from the extension", () => {
    expect(["a.b.SZX", "a.scr", "z80"].map(snapshotFormatOf)).toEqual(["szx", undefined, undefined]);
  });
});

describe("SNA", () => {
  it("pops PC across the top of memory and out of the ROM", () => {
    const bytes = new Uint8Array(49179);
    bytes.set([0xff, 0xff], 23);
    bytes[49178] = 0x12;
    const { cpu } = readSnapshot(bytes, "", { rom: Uint8Array.of(0xf3) }).state;
    expect([cpu.pc, cpu.sp]).toEqual([0xf312, 1]);
  });

  it("shares no memory with a Buffer that it was read from", () => {
    const bytes = Buffer.from(writeSnapshot(powerOnState("48"), "sna"));
    const { state } = readSnapshot(bytes);
    bytes.fill(1);
    expect(state.ram[5][0]).toBe(0);
  });
});

describe("Z80", () => {
  const withHardware = (number, z80Version, flags = 0) => {
    const bytes = writeSnapshot(powerOnState("128"), "z80", { z80Version });
    bytes[34] = number;
    bytes[37] = flags;
    return readSnapshot(bytes);
  };

  it("reads hardware 3 as a 128K in version 2 and a 48K in version 3", () => {
    expect([2, 3].map((version) => withHardware(3, version).state.model)).toEqual(["128", "48"]);
  });

  it("turns a 48K, 128K and +3 into a 16K, +2 and +2A by bit 7", () => {
    expect([0, 4, 7].map((number) => withHardware(number, 3, 0x80).state.model)).toEqual(["16", "plus2", "plus2a"]);
  });

  it("opens a +3 as a +3", () => {
    expect(withHardware(7, 3)).toMatchObject({ state: { model: "plus3" }, notes: [] });
  });

  it("takes flags of FF as 01", () => {
    const bytes = new Uint8Array(30 + 49152);
    bytes[6] = 1;
    bytes[12] = 0xff;
    expect(readSnapshot(bytes).state).toMatchObject({ cpu: { r: 0x80 }, ports: { fe: 0 } });
  });

  it("ignores padding after the last page", () => {
    const bytes = Buffer.concat([writeSnapshot(z80State("48", 1), "z80"), Buffer.alloc(100, 0x1a)]);
    expect(readSnapshot(bytes).state.cpu).toEqual(z80State("48", 1).cpu);
  });
});

describe("SZX from another writer", () => {
  function foreign(state, creator) {
    const bytes = Buffer.from(writeSnapshot(state, "szx"));
    const body = Buffer.concat([Buffer.alloc(36), Buffer.from(creator)]);
    const rest = bytes.subarray(bytes.indexOf("Z80R"));
    return Buffer.concat([bytes.subarray(0, 12), Uint8Array.of(body.length, 0, 0, 0), body, rest]);
  }

  it.each([
    ["0.5.0", 0x3412],
    ["0.5.1", 0x1234],
    ["1.4.4", 0x1234],
  ])("by libspectrum %s has AF %i", (version, af) => {
    const state = powerOnState("48");
    state.cpu.af = 0x1234;
    expect(readSnapshot(foreign(state, `libspectrum: ${version}\n`)).state.cpu.af).toBe(af);
  });

  it.each([0x8001, 0x8002])("resumes after the HALT, whether PC was saved on it or past it", (pc) => {
    const state = powerOnState("48");
    state.ram[2][0] = 0x76;
    Object.assign(state.cpu, { halted: true, pc });
    expect(readSnapshot(foreign(state, "")).state.cpu.pc).toBe(0x8001);
  });

  it("may have chunks that we do not know", () => {
    const bytes = Buffer.concat([foreign(powerOnState("48"), ""), Buffer.from("NEW!\x02\0\0\0ab")]);
    expect(readSnapshot(bytes).state.model).toBe("48");
  });
});

describe("on another model", () => {
  it("a 48K program finds a +2A locked in 48 BASIC", () => {
    const { state } = readSnapshot(writeSnapshot(z80State("48", 1), "z80"), "", { machine: "plus2a" });
    expect(state).toMatchObject({ model: "plus2a", ports: { p7ffd: 0x30, p1ffd: 4 }, cpu: z80State("48", 1).cpu });
    expect(Object.keys(state.ram)).toHaveLength(8);
  });
});

describe("SCR", () => {
  it("shows on a 48K that is halted for good", () => {
    const { state } = readSnapshot(new Uint8Array(6912).fill(7));
    expect(state).toMatchObject({ model: "48", cpu: { halted: true, iff1: false } });
    expect(state.ram[5].subarray(0, 6912).every((byte) => byte === 7)).toBe(true);
  });

  it("may have a +3DOS header", () => {
    const bytes = Buffer.concat([Buffer.from("PLUS3DOS".padEnd(128, "\0")), Buffer.alloc(6912, 9)]);
    expect(readSnapshot(bytes).state.ram[5][0]).toBe(9);
  });

  it.each([
    [12288, 0x02],
    [12289, 0x0e],
  ])("of %i bytes fills both display files of a Timex", (size, ff) => {
    const { state } = readSnapshot(new Uint8Array(size).fill(8, 6144));
    expect([state.model, state.ports.ff, state.ram[5][0], state.ram[5][0x2000]]).toEqual(["tc2048", ff, 0, 8]);
  });
});

describe("DCK", () => {
  it("puts ROM, RAM and blank RAM in a TS2068", () => {
    const { state } = readSnapshot(dck(0, [0, 0, 0, 0, 2, 1, 3, 0], 16384));
    expect(state.model).toBe("ts2068");
    expect(state.cartridge.map(({ bank, chunk, writable, bytes }) => [bank, chunk, writable, bytes[8191]])).toEqual([
      ["dock", 4, false, 0xaa],
      ["dock", 5, true, 0],
      ["dock", 6, true, 0xaa],
    ]);
  });
});
