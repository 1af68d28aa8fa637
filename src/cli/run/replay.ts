import { JszxError, Replay, type Spectrum, TimeoutError } from "../../index.ts";
import type { Run } from "./run.ts";

/** Opens an RZX recording, which with no steps is played to its end. */
export async function openReplay(bytes: Uint8Array, run: Run): Promise<Spectrum> {
  const { roms, translate, machine: wanted, timeout } = run.settings;
  const replay = new Replay(bytes);
  const spectrum = await replay.open({ roms, translate });
  const { machine } = spectrum;
  if (wanted && wanted !== machine.model.id) {
    throw new JszxError(`This recording plays only on the ${machine.model.name}.`);
  }
  spectrum.timeout = timeout ?? spectrum.timeout;
  // A replay that goes out of step ends the run as a time-out does: the screen and the traces show where.
  machine.intercept((runBoard, until) => {
    try {
      return runBoard(until);
    } catch (error) {
      throw error instanceof JszxError ? new TimeoutError(error.message) : error;
    }
  });
  run.defaultStep = (): Promise<void> => {
    // A recording has an end of its own, however long it is.
    spectrum.timeout = Infinity;
    return spectrum.waitFor(() => replay.ended);
  };
  return spectrum;
}
