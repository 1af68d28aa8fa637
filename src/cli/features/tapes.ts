import { writeTape } from "../../index.ts";
import { readAnyTape } from "../../internal.ts";
import { formatOf } from "../files.ts";
import type { Feature, Run } from "../run/run.ts";
import { TAPE_FORMATS } from "../tape/format.ts";
import { readWithTakes } from "../tape/input.ts";

function saveTape(run: Run, path: string): void {
  const format = formatOf(path, TAPE_FORMATS, "tzx");
  run.output(path, ({ deck: { ownTape } }) => {
    if (ownTape.blocks.length > 0) {
      const { bytes, losses } = writeTape(ownTape, format);
      run.notes.push(...losses);
      return bytes;
    }
    run.shortfalls.push(
      `The machine saved nothing, so ${path} was not written. After SAVE it waits for a key: add --press ENTER.`,
    );
  });
}

export function setUp(run: Run): void {
  if (run.flags.file !== undefined) run.settings.load = run.flags.file - 1;
  if (run.flags.saveTape !== undefined) saveTape(run, run.flags.saveTape);
}

export const steps: Feature["steps"] = {
  async insert(path: string, spectrum, run) {
    const contents = await readWithTakes(path, {}, readAnyTape);
    if (contents.kind === "tape") return (): void => spectrum.deck.insert(contents.tape);
    // This throws now if there is no drive.
    spectrum.insertDisk(spectrum.disk);
    return (): void => {
      spectrum.insertDisk(contents.disk);
      for (const { severity, message } of contents.tape.findings) if (severity !== "note") run.notes.push(message);
    };
  },
};
