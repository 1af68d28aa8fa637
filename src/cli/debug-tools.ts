/** The debugger's part of the public API, as a module that `jszx run` can load when a flag needs it. */
export {
  applyPokes,
  GifRecorder,
  Names,
  parsePokes,
  Replay,
  RzxRecorder,
  readPok,
  runUntil,
  TimeoutError,
  traceBasic,
  traceInstructions,
} from "../index.ts";
