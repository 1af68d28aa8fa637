import { TapeError } from "../error.ts";
import type { ByteSource } from "../source.ts";
import type { Finding, ParsedTape } from "../tape.ts";
import { clock } from "../text.ts";
import { type Reads, readFormat, type WavFormat } from "./audio/wav-format.ts";
import { readWaveform } from "./audio/waveform.ts";
import type { Heard } from "./demodulate/lane.ts";
import { type Reading, SECOND } from "./demodulate/passage.ts";
import { blockFindings, recordingFindings } from "./findings.ts";
import { Listening } from "./listen.ts";
import { assessBlocks } from "./repair/block-health.ts";
import type { BlockReport, RecordingFault, RecordingOptions, RecordingReport } from "./report.ts";
import { toBlocks } from "./to-blocks.ts";

/** What was made of a cassette recording. */
export interface Recording extends ParsedTape, RecordingReport {}

const WAVEFORMS_PER_BLOCK = 4;
const MOST_WAVEFORMS = 400;
/** How long to work before letting a page paint, or a key cancel. */
const TIME_SLICE_MS = 20;

function* rescue(size: number, options: RecordingOptions): Reads<Recording> {
  const format = yield* readFormat(size);
  const seconds = format.frames / format.sampleRate;
  const listening = new Listening(format, options);
  const heard = yield* listening.run();
  if (heard.length === 0) {
    throw new TapeError(`No tape signal can be heard in this recording, which lasts ${clock(seconds)}.`);
  }

  const assessed = assessBlocks(heard.filter((item): item is Heard<Reading> => item.passage.kind === "reading"));
  const reports: BlockReport[] = [];
  const findings: Finding[] = [];
  const contents = (reading: Reading, block: number) => {
    const assessment = assessed.get(reading)!;
    const { start, end, health, channel, speed, faults, repair } = assessment;
    reports.push({ block, start, end, health, channel, speed, faults, ...(repair && { repair }) });
    findings.push(...blockFindings(assessment, block, options.repair === true));
    return repair && options.repair ? { data: repair.bytes, usedBits: 8 } : assessment.contents;
  };
  const passages = heard.map(({ passage }) => passage);
  const blocks = toBlocks(passages, { end: seconds * SECOND, recorded: true, contents });
  const illustrated = yield* withWaveforms(format, reports);
  options.onProgress?.(1);
  return {
    blocks,
    findings: [...findings, ...recordingFindings(format, blocks, listening.overflow)],
    reports: illustrated,
    sampleRate: format.sampleRate,
    channels: format.channels,
    bitsPerSample: 8 * format.bytesPerSample,
    seconds,
  };
}

function* withWaveforms(format: WavFormat, reports: readonly BlockReport[]): Reads<BlockReport[]> {
  const illustrated: BlockReport[] = [];
  let drawn = 0;
  for (const report of reports) {
    const faults: RecordingFault[] = [];
    for (const fault of report.faults) {
      const isDrawn = faults.length < WAVEFORMS_PER_BLOCK && drawn++ < MOST_WAVEFORMS;
      faults.push(isDrawn ? { ...fault, waveform: yield* readWaveform(format, report.channel, fault) } : fault);
    }
    illustrated.push({ ...report, faults });
  }
  return illustrated;
}

function checkCancelled({ signal }: RecordingOptions): void {
  if (signal?.aborted) throw signal.reason ?? new TapeError("Reading the recording was cancelled.");
}

/** Decodes a WAV file a piece at a time. It reads the file in a few passes, each from front to back. */
export async function readRecording(source: ByteSource, options: RecordingOptions = {}): Promise<Recording> {
  const work = rescue(source.size, options);
  let rested = Date.now();
  for (let step = work.next(); ; ) {
    if (step.done) return step.value;
    if (Date.now() - rested > TIME_SLICE_MS) {
      await new Promise<void>((resolve) => setTimeout(resolve, 0));
      rested = Date.now();
    }
    checkCancelled(options);
    step = work.next(await source.read(step.value.offset, step.value.length));
  }
}

/** Decodes a WAV file that is already in memory. */
export function readRecordingSync(bytes: Uint8Array, options: RecordingOptions = {}): Recording {
  const work = rescue(bytes.length, options);
  for (let step = work.next(); ; ) {
    if (step.done) return step.value;
    checkCancelled(options);
    step = work.next(bytes.subarray(step.value.offset, step.value.offset + step.value.length));
  }
}
