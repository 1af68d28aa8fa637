import { TapeError } from "../error.ts";
import { type ByteSource, sourceOf } from "../source.ts";
import type { Finding, ParsedTape } from "../tape.ts";
import { clock } from "../text.ts";
import { openAudio } from "./audio/open-audio.ts";
import type { SampleSource } from "./audio/sample-source.ts";
import { readWaveform } from "./audio/waveform.ts";
import { run, runNow, type Work } from "./audio/work.ts";
import type { TakenBlock } from "./demodulate/lane.ts";
import { SECOND } from "./demodulate/passage.ts";
import { audioFindings, blockFindings, pulsesFindings, takeFindings } from "./findings.ts";
import { type HeardTake, joinTakes } from "./join-takes.ts";
import { Listening } from "./listen.ts";
import { assessBlocks, type BlockHealth } from "./repair/block-health.ts";
import { matchTakes } from "./repair/match-takes.ts";
import type { AudioFormat, BlockReport, RecordingFault, RecordingOptions, RecordingReport } from "./report.ts";

/** What was made of a cassette recording. */
export interface Recording extends ParsedTape, RecordingReport {
  readonly format: AudioFormat;
}

interface Take extends HeardTake {
  readonly format: AudioFormat;
  readonly sound: SampleSource;
  readonly blocks: readonly TakenBlock[];
  readonly findings: readonly Finding[];
}

const MAX_TAKES: number = 8;
const WAVEFORMS_PER_BLOCK: number = 4;
const MOST_WAVEFORMS: number = 400;
/** The share of a take's progress that goes to finding the frames of a compressed file. */
const OPENING_SHARE: number = 0.05;

function* listenToTake(file: ByteSource, take: number, count: number, options: RecordingOptions): Work<Take> {
  const progress = (fraction: number): void => options.onProgress?.((take + fraction) / count);
  const { format, sound } = yield* openAudio(file, options.decoder, (fraction) => progress(OPENING_SHARE * fraction));
  const onProgress = (fraction: number): void => progress(OPENING_SHARE + (1 - OPENING_SHARE) * fraction);
  const listening: Listening = new Listening(sound, { invert: options.invert, onProgress });
  const heard = yield* listening.run();
  const seconds: number = sound.frames / sound.rate;
  if (heard.length === 0) {
    const flaw: string = audioFindings(format, sound, undefined)[0]?.message ?? "";
    const message: string = `No tape signal can be heard in this recording, which lasts ${clock(seconds)}. ${flaw}`;
    throw new TapeError(message.trimEnd(), { code: "no-signal" });
  }
  return {
    format,
    sound,
    passages: heard.map(({ passage }) => passage),
    end: seconds * SECOND,
    blocks: heard.flatMap(({ passage, lane, settled }) =>
      passage.kind === "reading" ? [{ take, lane, settled, reading: passage }] : [],
    ),
    findings: audioFindings(format, sound, listening.overflow),
  };
}

function* rescue(first: ByteSource, options: RecordingOptions): Work<Recording> {
  const files: ByteSource[] = [first, ...(options.takes ?? []).map(sourceOf)];
  if (files.length > MAX_TAKES)
    throw new TapeError(`There are more than the limit of ${MAX_TAKES} takes.`, { code: "limit" });
  const hasTakes: boolean = files.length > 1;
  const about = (take: number, message: string): string => (hasTakes ? `Take ${take + 1}: ${message}` : message);
  const takes: Take[] = [];
  for (const [take, file] of files.entries()) {
    try {
      takes.push(yield* listenToTake(file, take, files.length, options));
    } catch (error) {
      throw error instanceof TapeError ? new TapeError(about(take, error.message), { code: error.code }) : error;
    }
  }

  const repairing: boolean = options.repair === true;
  const side: BlockHealth[][] = assessBlocks(matchTakes(takes.map(({ blocks }) => blocks)));
  const { blocks, indexes } = joinTakes(takes, side, repairing);
  const reports: BlockReport[] = yield* reportsOf(takes, side, indexes);
  const findings: Finding[] = [
    ...side.flatMap((readings, place) => blockFindings(readings[0]!, indexes[place]!, { repairing, hasTakes })),
    ...(hasTakes ? takeFindings(side, takes.length) : []),
    ...takes.flatMap((each, take) =>
      each.findings.map((finding) => ({ ...finding, message: about(take, finding.message) })),
    ),
    ...pulsesFindings(blocks),
  ];
  options.onProgress?.(1);
  const { format, sound } = takes[0]!;
  const { rate, channels, bits, frames } = sound;
  return { format, blocks, findings, reports, sampleRate: rate, channels, bitsPerSample: bits, seconds: frames / rate };
}

function* reportsOf(
  takes: readonly Take[],
  side: readonly BlockHealth[][],
  indexes: readonly number[],
): Work<BlockReport[]> {
  const reports: BlockReport[] = [];
  let drawn: number = 0;
  for (const [place, readings] of side.entries()) {
    const { take, start, end, health, channel, speed, repair } = readings[0]!;
    const faults: RecordingFault[] = [];
    for (const fault of readings[0]!.faults) {
      const isDrawn: boolean = faults.length < WAVEFORMS_PER_BLOCK && drawn++ < MOST_WAVEFORMS;
      faults.push(isDrawn ? { ...fault, waveform: yield* readWaveform(takes[take]!.sound, channel, fault) } : fault);
    }
    reports.push({
      block: indexes[place]!,
      take,
      start,
      end,
      health,
      channel,
      speed,
      faults,
      ...(repair && { repair }),
    });
  }
  return reports;
}

/** Decodes a recording a piece at a time. It reads the file in a few passes, each from front to back. */
export function readRecording(file: ByteSource, options: RecordingOptions = {}): Promise<Recording> {
  return run(rescue(file, options), options.signal);
}

/** Decodes a WAV or AIFF file that is already in memory. */
export function readRecordingSync(bytes: Uint8Array, options: RecordingOptions = {}): Recording {
  if (options.takes?.some((take) => !(take instanceof Uint8Array))) {
    throw new TapeError("Takes that are not in memory have to be opened with openTape.", { code: "needs-open" });
  }
  return runNow(rescue(sourceOf(bytes), { ...options, decoder: undefined }), options.signal);
}
