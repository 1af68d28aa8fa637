import { listFile, type Machine, programFile, type TapeFile } from "../../src/index.ts";
import { sameBytes } from "../../src/internal.ts";

const NO_VARIABLES = new Uint8Array();

/** The file in the deck that a program came from. Running may have changed bytes of it, but not its length. */
export function fileOnTape({ deck }: Machine, program: Uint8Array): TapeFile | undefined {
  const files = [...(deck.tape?.files ?? []), ...deck.ownTape.files].filter(
    ({ type, header }) => type === "program" && header?.parameter2 === program.length,
  );
  return files.find(({ data }) => sameBytes(program, data.subarray(0, program.length))) ?? files[0];
}

/** The lines of a program as text, under the name and the start line that it has on tape. */
export async function listLines(machine: Machine, program: Uint8Array): Promise<string> {
  if (program.length === 0) return "";
  const onTape = fileOnTape(machine, program);
  const file = programFile({ program, variables: NO_VARIABLES }, onTape?.header?.name, onTape?.autostart);
  // Only the TS2068 rounds numbers in a way of its own.
  const { text } = await listFile(file, {
    machine: machine.model.basic === "ts2068" ? "ts2068" : undefined,
    slots: false,
  });
  return onTape ? text : text.slice(text.indexOf("\n") + 1);
}
