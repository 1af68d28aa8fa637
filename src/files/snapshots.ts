import { loadRoms } from "../basic-rom/index.ts";
import { readSnapshot } from "../snapshot/index.ts";
import type { Contents, FileOptions } from "./format.ts";

export { identifySnapshot } from "../snapshot/index.ts";

export async function snapshotContents(bytes: Uint8Array, { fileName, machine }: FileOptions): Promise<Contents> {
  const snapshot = readSnapshot(bytes, fileName, { machine, rom: (await loadRoms("48"))[0] });
  return { kind: "snapshot", bytes, snapshot, notes: snapshot.notes };
}
