import { joinBytes } from "../bytes.ts";
import { packData, unpackData } from "../snapshot/index.ts";
import { damagedState, type MachineState } from "./state.ts";

const SIGNATURE = new TextEncoder().encode("JSZX\x1a");

export function isStateFile(bytes: Uint8Array): boolean {
  return SIGNATURE.every((byte, index) => bytes[index] === byte);
}

export function writeStateFile(state: unknown): Uint8Array {
  return joinBytes([SIGNATURE, packData(state)]);
}

/** What `writeStateFile` was given. Nothing in it has been checked or migrated. */
export function readStateFile(file: Uint8Array): MachineState {
  return unpackData(file.subarray(SIGNATURE.length), damagedState) as MachineState;
}
