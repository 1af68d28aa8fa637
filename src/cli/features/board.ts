import { readRoms } from "../files.ts";
import type { Run } from "../run/run.ts";

export function setUp({ flags, settings }: Run): void {
  settings.roms = readRoms(flags.rom);
  settings.issue2 = flags.issue === undefined ? undefined : flags.issue === "2";
}
