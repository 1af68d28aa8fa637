import { blankDisk, JszxError, writeDisk } from "../../index.ts";
import type { Run } from "../run/run.ts";

export function setUp(run: Run): void {
  if (run.file === undefined) run.settings.machine ??= "plus3";
  run.beforeFirstFrame.push((spectrum) => {
    const { model } = spectrum.machine;
    if (!model.devices.includes("upd765")) {
      throw new JszxError(`--save-disk needs a disk drive, and the ${model.name} has none. Add --machine plus3.`);
    }
    if (!spectrum.disk) spectrum.insertDisk(blankDisk());
  });
  run.output(run.flags.saveDisk, ({ disk }) => disk && writeDisk(disk));
}
