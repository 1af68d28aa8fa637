import { type ByteSource, cannotOpen, sourceOf, TapeError, type TapeInput } from "../tape/index.ts";
import type { Contents, FileOptions, Format } from "./format.ts";
import { FORMATS } from "./formats.ts";
import { extensionOf, sampleOf } from "./source.ts";

/** What a file is, from its contents and then its name. Undefined if it is empty, or of no format that we know. */
export async function identifyFile(file: TapeInput, name: string = ""): Promise<Format | undefined> {
  const sample = await sampleOf(sourceOf(file), name);
  if (sample.size === 0) return undefined;
  for (const format of FORMATS) if (await format.sniff(sample)) return format;
  return undefined;
}

/** The format that a file's name claims for it. */
export function formatOfName(name: string): Format | undefined {
  const extension = extensionOf(name);
  return FORMATS.find(({ extensions }) => extensions?.includes(extension));
}

/** "TZX, PZX, CSW": the formats that give one kind of contents. */
export function formatsHolding(kind: Format["holds"]): string {
  const extensions = FORMATS.flatMap(({ holds, extensions }) => (holds === kind && extensions?.[0]) || []);
  return extensions.join(", ").toUpperCase();
}

/** Why a file is not read: we cannot open its format, or do not know it. `unknown` is the message for the second. */
export function refusal(file: ByteSource, format: Format | undefined, unknown: string): TapeError {
  if (format) return cannotOpen(format);
  if (file.size === 0) return new TapeError("The file is empty.", { code: "empty" });
  return new TapeError(unknown, { code: "unknown-format" });
}

/** Refuses another computer's tape, which shows only once its signal has been read. */
export function forSpectrum(contents: Contents, { anyComputer }: FileOptions): Contents {
  const finding = contents.kind === "tape" && contents.tape.findings.find(({ code }) => code === "other-computer");
  if (finding && !anyComputer) throw new TapeError(finding.message, { code: "unsupported-format" });
  return contents;
}
