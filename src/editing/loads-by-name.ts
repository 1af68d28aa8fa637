import { CODE, TOKEN } from "../basic-rom/index.ts";
import { toBinaryString } from "../bytes.ts";
import type { TapeFile } from "../tape/index.ts";

/** The first of these files that is a program which spells out this file's name in a LOAD or a MERGE. */
export function loadsByName(files: readonly TapeFile[], { header }: TapeFile): TapeFile | undefined {
  const name: string = header?.name.trimEnd() ?? "";
  const quote: string = String.fromCharCode(CODE.quote);
  const spellings: string[] = [TOKEN.LOAD, TOKEN.MERGE].flatMap((token) =>
    [name, header?.name].map((each) => String.fromCharCode(token) + quote + each + quote),
  );
  const asks = ({ type, data }: TapeFile): boolean =>
    type === "program" && spellings.some((spelling) => toBinaryString(data).includes(spelling));
  return name === "" ? undefined : files.find(asks);
}
