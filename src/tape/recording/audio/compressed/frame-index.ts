import { TapeError } from "../../../error.ts";
import { grouped } from "../../../text.ts";
import type { AudioStream } from "../../report.ts";
import type { AudioFault } from "../sample-source.ts";

/** Frames that follow each other in the file, and are decoded together. An Ogg page counts as a frame. */
export interface FrameRun {
  readonly stream: AudioStream;
  readonly offset: number;
  readonly lengths: number[];
  /** The sum of `lengths`. */
  bytes: number;
  /** In samples from the start of the recording. */
  readonly first: number;
  end: number;
}

const RUN_SAMPLES: number = 2 ** 15;
const RUN_BYTES: number = 2 ** 19;
/** Twelve hours take about two million. */
const MAX_FRAMES: number = 8_000_000;
const MAX_RUNS: number = 400_000;

/** Whether nothing is missing between a run and what comes next. */
export function follows(run: FrameRun, next: Pick<FrameRun, "stream" | "offset" | "first">): boolean {
  return next.stream === run.stream && next.offset === run.offset + run.bytes && next.first === run.end;
}

/** Where the sound frames of a compressed file are, and what is missing between them. */
export class FrameIndex {
  readonly runs: FrameRun[] = [];
  readonly faults: AudioFault[] = [];
  /** How many samples there are so far, with those that are lost. */
  samples: number = 0;
  #frames: number = 0;

  add(stream: AudioStream, offset: number, length: number, samples: number): void {
    let run: FrameRun | undefined = this.runs.at(-1);
    const isApart: boolean = !run || !follows(run, { stream, offset, first: this.samples });
    if (!run || isApart || run.end - run.first >= RUN_SAMPLES || run.bytes >= RUN_BYTES) {
      run = { stream, offset, lengths: [], bytes: 0, first: this.samples, end: this.samples };
      this.runs.push(run);
    }
    if (++this.#frames > MAX_FRAMES || this.runs.length > MAX_RUNS) {
      const limits: string = `${grouped(MAX_FRAMES)} compressed frames in ${grouped(MAX_RUNS)} runs`;
      throw new TapeError(`The recording has more than the limit of ${limits}.`, { code: "limit" });
    }
    run.lengths.push(length);
    run.bytes += length;
    run.end = this.samples += samples;
  }

  /** Notes damage here, in which about this many samples are lost. */
  broken(count: number): void {
    this.faults.push({ kind: "broken", first: this.samples, count });
  }

  /** Notes damage here, and leaves room for what it cost, so that all after it keeps its time. */
  lose(count: number): void {
    this.broken(count);
    this.samples += count;
  }
}
