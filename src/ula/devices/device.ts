import type { Inputs } from "../inputs.ts";
import type { Memory } from "../memory/memory.ts";
import type { DeviceId, Model } from "../models.ts";
import type { BoardState } from "../state.ts";
import type { PortHandler, PortPattern } from "./port-map.ts";
import type { Timer } from "./scheduler.ts";

/** Something on the I/O bus. It is made in its power-on state. */
export interface Device<State = unknown, Input = never> {
  readonly ports: readonly PortHandler[];
  /** Switches it off and on again. Paper and disks stay where they are. */
  reset(): void;
  /** Plain data, which nothing changes afterwards. A byte array that is empty at power-on may be of any length. */
  capture(): State;
  restore(state: State): void;
  /** Something that its user does to it. */
  input?(input: Input): void;
}

/** What the board gives each device. */
export interface DeviceContext {
  readonly model: Model;
  readonly memory: Memory;
  readonly inputs: Inputs;
  /** The bytes at the `LATCH` locations. */
  readonly latches: Uint8Array;
  /** Writes one by way of the journal, so that picture and sound follow it. */
  latch(location: number, byte: number, tstate: number): void;
  /** `fire` is told the T-state at which it was due. */
  timer(fire: (due: number) => void): Timer;
  /** Another device. An add-on is attached for the asking, unless the user has refused it. */
  reach<Kind>(id: DeviceId): Kind | undefined;
  /** Tells the hosts, when the frame ends, that it has something new to show. With a note, it tells the user. */
  announce(note?: string): void;
}

export interface DeviceType<State = unknown> {
  create(context: DeviceContext): Device<State>;
  /** Where its state lies in a `BoardState`, if it has fields of its own there and is not under `devices`. */
  readonly slot?: { read(board: BoardState): State; write(board: BoardState, state: State): void };
  /** For an add-on: the ports by which a program shows that it wants one. Its own handlers serve that first access. */
  wantedAt?(model: Model): readonly (PortPattern & { readonly on: "read" | "write" })[];
}
