import type { BoardState } from "../../ula/index.ts";

/** One of SZX's own chunks for an add-on, by which other emulators learn of it and tell us of it. */
export interface SzxDevice {
  readonly tag: string;
  /** The fewest bytes that `read` looks at. */
  readonly size: number;
  /** The states of the devices that the chunk says are there. With `true`, one is attached in its power-on state. */
  read(body: Uint8Array): BoardState["devices"];
  /** The chunk's body, if this board needs the chunk. */
  write?(devices: NonNullable<BoardState["devices"]>, board: BoardState): ArrayLike<number> | undefined;
}
