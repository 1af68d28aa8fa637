import { type Block, isInformation, isSound, TAPE_CLOCK_HZ } from "../blocks.ts";
import { ByteWriter } from "../bytes.ts";
import { blockTStates } from "../duration.ts";
import { TapeError } from "../error.ts";
import { isFindingNote } from "../finding-notes.ts";
import { MAX_WAV_BYTES } from "../limits.ts";
import { TAPE_END, TapePlayer } from "../player.ts";
import type { Tape } from "../tape.ts";
import { latin1Bytes } from "../text.ts";
import type { Losses } from "./losses.ts";
import { playOrder } from "./unroll.ts";

const SAMPLE_RATE: number = 44_100;
const SAMPLES_PER_T_STATE: number = SAMPLE_RATE / TAPE_CLOCK_HZ;
const HEADER_LENGTH: number = 44;
/** A Spectrum needs a loud signal. This is nine tenths of full scale, which leaves a resampler room to overshoot. */
const LOW: number = 13;
const HIGH: number = 243;
/** How far pulses may outnumber samples. Without a bound, a loop of tiny ones would take hours to write. */
const SPARE_PULSES: number = 1_000_000;
/** Players and amplifiers swallow the first moment of a sound, and cut the last. */
const MARGIN: Block = { kind: "pause", tstates: TAPE_CLOCK_HZ / 2 };
/** In place of a stop, time for a person to press pause. */
const STOP_GAP: Block = { kind: "pause", tstates: 5 * TAPE_CLOCK_HZ };

function header(samples: number): Uint8Array {
  const out: ByteWriter = new ByteWriter().bytes(latin1Bytes("RIFF")).uint(HEADER_LENGTH - 8 + samples, 4);
  const [pcm, channels, bytesPerFrame, bits] = [1, 1, 1, 8];
  out.bytes(latin1Bytes("WAVEfmt ")).uint(16, 4).words([pcm, channels]).uint(SAMPLE_RATE, 4).uint(SAMPLE_RATE, 4);
  return out.words([bytesPerFrame, bits]).bytes(latin1Bytes("data")).uint(samples, 4).finish();
}

function soundsOf(tape: Tape, losses: Losses): Block[] {
  const sounds: Block[] = playOrder(tape.blocks, losses).flatMap((index): Block[] => {
    const block: Block = tape.blocks[index]!;
    if (block.kind === "stop") losses.add("a stop, which becomes five seconds of silence", index);
    if (isInformation(block) && !isFindingNote(block)) losses.add("text and information", index);
    return block.kind === "stop" ? [STOP_GAP] : block.kind === "level" || isSound(block) ? [block] : [];
  });
  return [MARGIN, ...sounds, MARGIN];
}

/** A mono square wave. A sample that an edge falls in is the mean of the two levels, which keeps the edge's time. */
export function writeWav(tape: Tape, losses: Losses): Uint8Array {
  const blocks: Block[] = soundsOf(tape, losses);
  const lengths: Map<Block, number> = new Map([...new Set(blocks)].map((block) => [block, blockTStates(block)]));
  const tstates: number = blocks.reduce((total, block) => total + lengths.get(block)!, 0);
  // RIFF wants an even length.
  const count: number = 2 * Math.floor((tstates * SAMPLES_PER_T_STATE) / 2);
  if (HEADER_LENGTH + count > MAX_WAV_BYTES) throw new TapeError("As WAV the tape would pass the limit of 2 GB.");

  const bytes: Uint8Array = new Uint8Array(HEADER_LENGTH + count);
  bytes.set(header(count));
  const samples: Uint8Array = bytes.subarray(HEADER_LENGTH).fill(LOW);
  const player: TapePlayer = new TapePlayer({ blocks });
  let now: number = 0;
  let pulses: number = 0;
  for (let length = player.next(); length !== TAPE_END; length = player.next()) {
    const from: number = now * SAMPLES_PER_T_STATE;
    now += length;
    if (++pulses > from + SPARE_PULSES)
      throw new TapeError("The tape has millions of pulses too short for a WAV to hold.");
    if (player.level === 0) continue;
    const to: number = Math.min(now * SAMPLES_PER_T_STATE, count);
    for (let i = Math.floor(from); i < to; i++) {
      samples[i]! += Math.round((HIGH - LOW) * (Math.min(to, i + 1) - Math.max(from, i)));
    }
  }
  return bytes;
}
