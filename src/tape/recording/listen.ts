import { TapeError } from "../error.ts";
import { grouped } from "../text.ts";
import { MOST_FRAMES, mixOf, type SampleSource } from "./audio/sample-source.ts";
import type { Work } from "./audio/work.ts";
import { type Chosen, choose } from "./choose.ts";
import { ClockedListener } from "./demodulate/clocked-listener.ts";
import type { Heard, Lane } from "./demodulate/lane.ts";
import { type Passage, SECOND, type Span } from "./demodulate/passage.ts";
import { type Listener, SampleWindow } from "./demodulate/sample-window.ts";
import { BRIGHT, NARROW, RAW, Slicer, type Slicing, STEPS, WIDE } from "./demodulate/slicer.ts";
import type { RecordingChannel, RecordingOptions } from "./report.ts";

type Way = Slicing | "clocked";

/** One reading of the file, in which each of the channels is listened to in each of the ways. */
interface Pass {
  readonly channels: readonly RecordingChannel[];
  readonly ways: readonly Way[];
}

const HARDER: readonly Way[] = [RAW, NARROW, BRIGHT, STEPS, "clocked"];
// The likeliest come first, because each pass leaves less for the next. A clean recording needs only one.
const MONO_PASSES: readonly Pass[] = [
  { channels: ["left"], ways: [WIDE] },
  { channels: ["left"], ways: HARDER },
];
const STEREO_PASSES: readonly Pass[] = [
  { channels: ["sum"], ways: [WIDE] },
  { channels: ["left", "right"], ways: [WIDE] },
  { channels: ["sum"], ways: HARDER },
  { channels: ["left"], ways: HARDER },
  { channels: ["right"], ways: HARDER },
  { channels: ["difference"], ways: [WIDE, ...HARDER] },
];

/** The pause between two blocks. If nothing was heard in one as short as this, no block can be hiding there. */
const PLAIN_PAUSE = 2.5 * SECOND;
/** About three quarters of an hour of a signal that spells no bytes. */
export const MAX_PULSES: number = 8_000_000;
const MAX_PASSAGES = 50_000;
const MAX_DROPPED = 1000;
/** The first pass's share of the progress. Each later one takes this share of what is left. */
const PASS_SHARE = 0.6;

/** Listens to a whole recording, and then again in other ways to whatever did not come out well. */
export class Listening {
  /** When signal was first left out, because there were more than MAX_PULSES. */
  overflow: number | undefined;
  /** The middles of the bursts that there was no room for. */
  private dropped: number[] = [];
  private heard: Heard[] = [];
  private pulses: number = 0;
  private readonly mix: Float32Array = new Float32Array(MOST_FRAMES);

  constructor(
    private readonly sound: SampleSource,
    private readonly options: Pick<RecordingOptions, "invert" | "onProgress">,
  ) {}

  *run(): Work<readonly Chosen[]> {
    const { sound } = this;
    const length = (sound.frames / sound.rate) * SECOND;
    let spans: Span[] = [{ start: 0, end: length }];
    let chosen: Chosen[] = [];
    let left = 1;
    for (const pass of sound.channels > 1 ? STEREO_PASSES : MONO_PASSES) {
      const total = spans.reduce((sum, span) => sum + span.end - span.start, 0);
      const lanes = pass.channels.map((channel) =>
        pass.ways.map((way): Lane => ({ channel, trust: way === "clocked" ? 1 : way.trust })),
      );
      let done = 0;
      for (const span of spans) {
        yield* this.listenTo(span, pass, lanes, (tstates) => {
          this.options.onProgress?.(1 - left + (left * PASS_SHARE * Math.min(total, done + tstates)) / total);
        });
        done += span.end - span.start;
      }
      left *= 1 - PASS_SHARE;
      chosen = choose(chosen, this.heard);
      // Nothing is lost if another lane's account of the same signal was kept.
      this.overflow ??= this.dropped.find((time) => !chosen.some(({ start, end }) => start <= time && time <= end));
      this.heard = [];
      this.dropped = [];
      this.pulses = chosen.reduce(
        (sum, { passage }) => sum + (passage.kind === "burst" ? passage.lengths.length : 0),
        0,
      );
      spans = unsettled(chosen, length);
      if (spans.length === 0) break;
    }
    return chosen;
  }

  private *listenTo(span: Span, pass: Pass, lanes: readonly Lane[][], progress: (tstates: number) => void): Work<void> {
    const { sound } = this;
    const frameAt = (time: number): number => Math.min(sound.frames, Math.round((time / SECOND) * sound.rate));
    const [first, end] = [frameAt(span.start), frameAt(span.end)];
    const channels = pass.channels.map((channel, index) => {
      const window = new SampleWindow(sound.rate, first, MOST_FRAMES);
      return { channel, window, listeners: pass.ways.map((way, i) => this.listener(window, way, lanes[index]![i]!)) };
    });
    for (let frame = first; frame < end; frame += MOST_FRAMES) {
      const count = Math.min(MOST_FRAMES, end - frame);
      const samples = yield* sound.read(frame, count);
      for (const { channel, window, listeners } of channels) {
        window.append(mixOf(samples, channel, this.mix));
        for (const listener of listeners) listener.listen();
      }
      progress(((frame + count - first) / sound.rate) * SECOND);
    }
    for (const { window, listeners } of channels) {
      window.close();
      for (const listener of listeners) {
        listener.listen();
        listener.finish();
      }
    }
  }

  private listener(window: SampleWindow, way: Way, lane: Lane): Listener {
    const emit = (passage: Passage): void => this.keep(lane, passage);
    if (way === "clocked") return new ClockedListener(window, emit);
    const resolution = 2 ** (1 - Math.min(24, this.sound.bits));
    return new Slicer(window, way, resolution, this.options.invert ? 0 : 1, emit);
  }

  private keep(lane: Lane, passage: Passage): void {
    if (passage.kind === "burst") {
      if (this.pulses + passage.lengths.length > MAX_PULSES || this.heard.length > MAX_PASSAGES / 2) {
        if (this.dropped.length < MAX_DROPPED) this.dropped.push((passage.start + passage.end) / 2);
        return;
      }
      this.pulses += passage.lengths.length;
    }
    if (this.heard.length >= MAX_PASSAGES) {
      throw new TapeError(`The recording has more than the limit of ${grouped(MAX_PASSAGES)} blocks.`, {
        code: "limit",
      });
    }
    this.heard.push({ lane, passage, start: passage.start, end: passage.end });
  }
}

/** The stretches between settled blocks that are worth another try. */
function unsettled(chosen: readonly Chosen[], length: number): Span[] {
  const spans: Span[] = [];
  let start = 0;
  let empty = chosen.length > 0;
  const close = (end: number): void => {
    if (end > start && (!empty || end - start > PLAIN_PAUSE)) spans.push({ start, end });
  };
  for (const item of chosen) {
    if (item.settled) {
      close(item.start);
      start = item.end;
    }
    empty = item.settled;
  }
  close(length);
  return spans;
}
