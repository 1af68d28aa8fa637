import { basename } from "node:path";
import { type OpenOptions, Spectrum } from "../../index.ts";
import { aboutFile, readAnyFile } from "../../internal.ts";
import { withSource } from "../tape/input.ts";
import { Progress } from "../tape/progress.ts";
import type { Run } from "./run.ts";

/** Runs until the program has loaded, and falls short if it never does. */
export async function load(spectrum: Spectrum, run: Run): Promise<void> {
  const { machine, deck } = spectrum;
  let hasLoaded = !machine.starting;
  machine.on("loaded", () => {
    hasLoaded = true;
  });
  const isIdleDisk = spectrum.kind === "disk" && run.settings.load !== false && machine.typist.idle;
  if (isIdleDisk && run.steps.length === 0)
    run.shortfalls.push('Nothing was loaded. "jszx tape list" shows what the disk holds.');
  await spectrum.ready();
  const { report } = machine;
  if (hasLoaded || machine.starting || !(report?.isError || deck.listening)) return;
  const cause = report?.isError ? `BASIC stopped with "${report.text}"` : "the tape ended first";
  run.shortfalls.push(`Nothing was loaded: ${cause}. "jszx tape list" shows what the tape holds.`);
}

/** Opens the run's file on a machine that has not yet run. */
export async function open(run: Run): Promise<Spectrum> {
  const { file } = run;
  const progress = new Progress();
  const settings: OpenOptions = {
    ...run.settings,
    wait: false,
    fileName: file === undefined || file === "-" ? undefined : basename(file),
    onProgress: (fraction) => progress.show(`Decoding the recording: ${Math.floor(100 * fraction)}%`),
  };
  if (file === undefined) return Spectrum.open(undefined, settings);
  try {
    const contents = await withSource(file, (source) => aboutFile(file, () => readAnyFile(source, settings)));
    if (contents.kind !== "replay") return await Spectrum.open(contents, settings);
    run.notes.push(...contents.notes);
    return await (await import("./replay.ts")).openReplay(contents.bytes, run);
  } finally {
    progress.clear();
  }
}
