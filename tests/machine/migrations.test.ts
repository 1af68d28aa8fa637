import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { Machine, readStateFile } from "../../src/machine/index.ts";
import { Spectrum } from "../../src/spectrum/index.ts";

const fixture = (path) => new Uint8Array(readFileSync(new URL(`fixtures/${path}`, import.meta.url)));
const sha = (...parts) => parts.reduce((hash, part) => hash.update(part), createHash("sha1")).digest("hex");

function outcomeOf(machine) {
  const { cpu, ram, ports, ay, frame, tstate } = machine.board.capture();
  return {
    frame,
    tstate,
    pc: cpu.pc,
    r: cpu.r,
    ports: Object.values(ports).join(),
    ay: [ay.selected, ...ay.registers].join(),
    ram: sha(...Object.values(ram)),
    kempston: machine.board.kempston,
    report: machine.report?.text,
    saved: machine.deck.ownTape.files.map((file) => `${file.name} ${file.health} ${sha(file.data)}`),
  };
}

// Each folder holds files that were written by the release of that version, and where that release ran them to.
describe.each(["version-1", "version-2"])("a file of %s", (folder) => {
  const outcomes = JSON.parse(Buffer.from(fixture(`${folder}/outcomes.json`)).toString());

  it.each(Object.keys(outcomes))("%s runs on as it did on the release that wrote it", async (name) => {
    const { machine, notes } = await Spectrum.open(fixture(`${folder}/${name}`));
    expect(notes).toEqual([]);
    machine.runFrames(outcomes[name].frames);
    expect(outcomeOf(machine)).toEqual(outcomes[name].outcome);
  });
});

it("restores a state of version 1 on a running machine, and leaves the stored state as it was", async () => {
  const read = () => readStateFile(fixture("version-1/48-loading.jszx"));
  const stored = read();
  const machine = await Machine.create("48");
  machine.restore(stored);
  machine.runFrames(200);
  expect(machine.screen.text()).toMatch(/version one\s+24/);
  expect([stored.version, machine.capture().version]).toEqual([1, 2]);
  expect(JSON.stringify(stored) === JSON.stringify(read())).toBe(true);
});
