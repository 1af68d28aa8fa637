import { basename } from "node:path";
import { JszxError, type Machine, type OpenOptions, Spectrum, TapeError, TimeoutError } from "../index.ts";
import { checkOutputs, readRoms } from "./files.ts";
import type { RunOptions } from "./run.ts";
import type { RunAttachment, RunExtension, Step } from "./run-extension.ts";
import { RunReport } from "./run-outputs.ts";
import { withSource } from "./tape/input.ts";
import { Progress } from "./tape/progress.ts";
import { note } from "./terminal.ts";

/** Anything larger is a recording or a ZIP, and is read a piece at a time. */
const LARGEST_READ_WHOLE = 16 * 1024 * 1024;

async function open(
  file: string | undefined,
  options: RunOptions,
  extensions: readonly RunExtension[],
  prepare: (machine: Machine) => void,
): Promise<Spectrum> {
  const { machine, load, loadSpeed, playAs, exactNames, timeout, lateTiming, translate } = options;
  const settings: OpenOptions = {
    ...{ machine, load, loadSpeed, playAs, exactNames, timeout, lateTiming, translate, prepare },
    roms: readRoms(options.rom),
    issue2: options.issue === undefined ? undefined : options.issue === "2",
  };
  if (file === undefined) return Spectrum.open(undefined, settings);

  const progress = new Progress();
  settings.fileName = file === "-" ? undefined : basename(file);
  settings.onProgress = (fraction) => progress.show(`Decoding the recording: ${Math.floor(100 * fraction)}%`);
  return withSource(file, async (source) => {
    if (source.size > LARGEST_READ_WHOLE) return Spectrum.open(source, settings);
    const bytes = await source.read(0, source.size);
    for (const extension of extensions) {
      const spectrum = await extension.open?.(bytes, options);
      if (!spectrum) continue;
      prepare(spectrum.machine);
      return spectrum;
    }
    return Spectrum.open(bytes, settings);
  })
    .catch((error: unknown) => {
      throw error instanceof TapeError ? new JszxError(`${file}: ${error.message}`) : error;
    })
    .finally(() => progress.clear());
}

/** The work of `jszx run`. After a time-out, the screen and every output still show where the machine had got to. */
export async function runSteps(
  file: string | undefined,
  options: RunOptions,
  steps: readonly Step[],
  extensions: readonly RunExtension[],
): Promise<void> {
  const report = new RunReport(options);
  const outputs = [...report.paths, ...extensions.flatMap((extension) => extension.outputs?.(options) ?? [])];
  checkOutputs(outputs, [file, ...(options.rom ?? [])]);

  let spectrum: Spectrum | undefined;
  let shortfall: string | undefined;
  const attachments: RunAttachment[] = [];
  try {
    spectrum = await open(file, options, extensions, (machine) => report.attach(machine));
    for (const extension of extensions) attachments.push((await extension.start?.(spectrum, options)) ?? {});
    const idle: Step = attachments.find((attachment) => attachment.idle)?.idle ?? ((opened) => opened.settle());
    for (const step of steps.length > 0 ? steps : [idle]) await step(spectrum);
  } catch (error) {
    if (!(error instanceof TimeoutError)) throw error;
    spectrum = error.spectrum ?? spectrum;
    shortfall = error.message;
  } finally {
    for (const text of spectrum?.notes ?? []) note(text);
  }
  for (const attachment of attachments) await attachment.finish?.();
  await report.deliver([...(spectrum?.notes ?? []), ...(shortfall ? [shortfall] : [])]);
  if (shortfall === undefined) return;
  note(shortfall);
  process.exitCode = 1;
}
