import { type Input, JszxError } from "../../src/index.ts";
import type { ScreenHost } from "../host.ts";

/** Gives the machine an input. What it cannot type is explained beside the screen. */
export function send(host: ScreenHost, input: Input): void {
  try {
    host.spectrum.machine.apply(input);
  } catch (error) {
    if (!(error instanceof JszxError)) throw error;
    host.notify(error.message, { kind: "error" });
  }
}
