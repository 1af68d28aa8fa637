import { TapeError } from "../error.ts";
import { grouped } from "../text.ts";
import { averaged, MOST_FRAMES, mixOf, type SampleSource } from "./audio/sample-source.ts";
import type { Work } from "./audio/work.ts";
import { type Chosen, choose } from "./choose.ts";
import { hasOnlyDeadBreaks } from "./dead-breaks.ts";
import { signalBursts } from "./demodulate/bursts.ts";
import { ClockedListener } from "./demodulate/clocked-listener.ts";
import { EdgeReader } from "./demodulate/edge-reader.ts";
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
  /** Whether it also listens where nothing has been heard so far. */
  readonly searches?: boolean;
}

/** Between them these hear any pilot tone that the others do, so where they hear nothing the tape is blank. */
const SEARCHING: readonly Way[] = [NARROW, "clocked"];
const HARDER: readonly Slicing[] = [RAW, BRIGHT, STEPS];
const MIXES: readonly RecordingChannel[] = ["sum", "left", "right", "difference"];
// The likeliest come first, because each pass leaves less for the next. A clean recording needs only one.
const MONO_PASSES: readonly Pass[] = [
  { channels: ["left"], ways: [WIDE], searches: true },
  { channels: ["left"], ways: SEARCHING, searches: true },
  { channels: ["left"], ways: HARDER },
];
const STEREO_PASSES: readonly Pass[] = [
  { channels: ["sum"], ways: [WIDE], searches: true },
  { channels: MIXES, ways: SEARCHING, searches: true },
  { channels: ["left", "right", "difference"], ways: [WIDE] },
  { channels: ["sum"], ways: HARDER },
  { channels: ["left", "right", "difference"], ways: HARDER },
];

/** The ways that filter gain nothing from more samples a second than this, so a faster recording is averaged down. */
const ENOUGH_RATE = 44_100;
/** How far a block may reach before and after whatever was heard of it: a pilot and a dropout, and 65,535 bytes. */
const REACH = { before: 12 * SECOND, after: 520 * SECOND };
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
  /** Damaged readings that no other way of listening could improve. */
  private readonly hopeless: Set<Passage> = new Set();
  private readonly mix: Float32Array = new Float32Array(MOST_FRAMES);

  constructor(
    private readonly sound: SampleSource,
    private readonly options: Pick<RecordingOptions, "invert" | "onProgress">,
  ) {}

  *run(): Work<readonly Chosen[]> {
    const { sound } = this;
    const length = (sound.frames / sound.rate) * SECOND;
    let chosen: Chosen[] = [];
    let left = 1;
    for (const pass of sound.channels > 1 ? STEREO_PASSES : MONO_PASSES) {
      const spans = unsettled(chosen, length, (item) => item.settled || this.hopeless.has(item.passage), pass.searches);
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
      if (spans.length > 0) yield* this.findHopeless(chosen);
    }
    return chosen;
  }

  private *findHopeless(chosen: readonly Chosen[]): Work<void> {
    const channels: readonly RecordingChannel[] = this.sound.channels > 1 ? MIXES : ["left"];
    for (const { passage } of chosen) {
      if (passage.kind !== "reading" || this.hopeless.has(passage)) continue;
      if (yield* hasOnlyDeadBreaks(this.sound, passage, { channels, slicings: [WIDE, NARROW, ...HARDER] }))
        this.hopeless.add(passage);
    }
  }

  private *listenTo(span: Span, pass: Pass, lanes: readonly Lane[][], progress: (tstates: number) => void): Work<void> {
    const { sound } = this;
    const frameAt = (time: number): number => Math.min(sound.frames, Math.round((time / SECOND) * sound.rate));
    const factor = pass.ways.includes(RAW) ? 1 : 2 ** Math.max(0, Math.floor(Math.log2(sound.rate / ENOUGH_RATE)));
    const [first, end] = [factor * Math.floor(frameAt(span.start) / factor), frameAt(span.end)];
    const channels = pass.channels.map((channel, index) => {
      const window = new SampleWindow(sound.rate / factor, first / factor, MOST_FRAMES);
      return { channel, window, listeners: pass.ways.map((way, i) => this.listener(window, way, lanes[index]![i]!)) };
    });
    for (let frame = first; frame < end; frame += MOST_FRAMES) {
      const count = Math.min(MOST_FRAMES, end - frame);
      const samples = yield* sound.read(frame, count);
      for (const { channel, window, listeners } of channels) {
        window.append(averaged(mixOf(samples, channel, this.mix), factor, this.mix));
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
    const reader = new EdgeReader({ level: this.options.invert ? 0 : 1, worn: true, bursts: signalBursts, emit });
    return new Slicer(window, way, this.sound.bits, reader);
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

/** The stretches between finished blocks that are worth another try: near what was heard, or in a search, all. */
function unsettled(
  chosen: readonly Chosen[],
  length: number,
  isFinished: (item: Chosen) => boolean,
  searches = false,
): Span[] {
  const spans: Span[] = [];
  let start = 0;
  let heard: Span[] = [];
  const close = (end: number): void => {
    const [first, last] = [heard[0], heard.at(-1)];
    if (searches && (first || chosen.length === 0 || end - start > PLAIN_PAUSE)) spans.push({ start, end });
    else if (first && last)
      spans.push({ start: Math.max(start, first.start - REACH.before), end: Math.min(end, last.end + REACH.after) });
  };
  for (const item of chosen) {
    if (isFinished(item)) {
      close(item.start);
      [start, heard] = [item.end, []];
    } else heard.push(item);
  }
  close(length);
  return spans.filter((span) => span.end > span.start);
}
