import { framesPerSecond } from "../src/cli/speed.ts";
import { Spectrum } from "../src/spectrum/index.ts";

/** Opens a snapshot, and gives a function that runs it for some seconds and gives its frames a second. */
export async function meter(snapshot: readonly number[]): Promise<(seconds: number) => number> {
  const { machine } = await Spectrum.open(Uint8Array.from(snapshot));
  return (seconds: number): number => framesPerSecond(machine, seconds);
}
