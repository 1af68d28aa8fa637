import { TapeError } from "../../error.ts";
import type { ByteSource } from "../../source.ts";
import type { RecordingOptions } from "../report.ts";

/** Work that yields each action that it may have to wait for, so that the same code runs with or without waiting. */
export type Work<Result> = Generator<() => unknown, Result, unknown>;

/** How long to work before letting a page paint, or a key cancel. */
const TIME_SLICE_MS: number = 20;

/** Inside work, this stands for `await`. */
export function* wait<T>(action: () => T | Promise<T>): Work<T> {
  return (yield action) as T;
}

/** Reads what there is of a range. */
export function* bytesAt(file: ByteSource, offset: number, length: number): Work<Uint8Array> {
  const there: number = Math.min(length, file.size - offset);
  return there > 0 ? yield* wait(() => file.read(offset, there)) : new Uint8Array();
}

function checkCancelled(signal: RecordingOptions["signal"]): void {
  if (signal?.aborted)
    throw signal.reason ?? new TapeError("Reading the recording was cancelled.", { code: "cancelled" });
}

export async function run<Result>(work: Work<Result>, signal: RecordingOptions["signal"]): Promise<Result> {
  let rested: number = Date.now();
  let step: IteratorResult<() => unknown, Result> = work.next();
  while (!step.done) {
    let value: unknown;
    try {
      if (Date.now() - rested > TIME_SLICE_MS) {
        await new Promise<void>((resolve) => setTimeout(resolve, 0));
        rested = Date.now();
      }
      checkCancelled(signal);
      value = await step.value();
    } catch (error) {
      step = work.throw(error);
      continue;
    }
    step = work.next(value);
  }
  return step.value;
}

/** For work that never has to wait: all its bytes are in memory. */
export function runNow<Result>(work: Work<Result>, signal: RecordingOptions["signal"]): Result {
  for (let step = work.next(); ; step = work.next(step.value())) {
    if (step.done) return step.value;
    checkCancelled(signal);
  }
}
