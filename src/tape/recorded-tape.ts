import { assemble } from "./create.ts";
import type { RecordingOptions } from "./recording/index.ts";
import { type Recording, readRecording, readRecordingSync } from "./recording/read-recording.ts";
import type { ByteSource } from "./source.ts";
import type { Tape } from "./tape.ts";

// Only this file leads to the code that listens to audio. `openTape` loads it when it meets a recording.

function asTape({ format, blocks, findings, ...rest }: Recording): Tape {
  return { ...assemble(format, { blocks, findings }), recording: rest };
}

export async function openRecordedTape(file: ByteSource, options: RecordingOptions): Promise<Tape> {
  return asTape(await readRecording(file, options));
}

export function readRecordedTape(bytes: Uint8Array, options: RecordingOptions): Tape {
  return asTape(readRecordingSync(bytes, options));
}
