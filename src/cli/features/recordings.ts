import { GifRecorder, RzxRecorder, type Spectrum, traceBasic, traceInstructions } from "../../index.ts";
import type { Output } from "../files.ts";
import type { Run } from "../run/run.ts";

/** Tracing is slow, so it ends as soon as nobody is reading. */
function trace(start: typeof traceInstructions, { machine, names }: Spectrum, output: Output): () => void {
  const stop = start(machine, (line) => (output.isClosed ? stop() : output.write(line)), names);
  return stop;
}

export function setUp(run: Run): void {
  const { flags } = run;
  run.stream(flags.record, ({ machine }, output) => {
    const recorder = new RzxRecorder(machine);
    return (): void => output.write(recorder.finish());
  });
  run.stream(flags.trace, (spectrum, output) => trace(traceInstructions, spectrum, output));
  run.stream(flags.traceBasic, (spectrum, output) => trace(traceBasic, spectrum, output));
  run.stream(flags.gif, ({ machine }, output) => {
    const gif = new GifRecorder(machine, (bytes) => output.write(bytes));
    return (): void => gif.finish();
  });
}
