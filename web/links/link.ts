import { JszxError, MODEL_IDS, type ModelId, type Tape } from "../../src/index.ts";
import { findProgram, startable } from "../player/tapes.ts";
import type { Task } from "../ui/notices.ts";
import { fetchFile } from "./fetch-file.ts";
import { pack, unpack } from "./payload.ts";

const VERSION = "1";

/** What a link, or an embedding page, asks for. */
export interface Link {
  readonly file?: File;
  readonly load?: string;
  /** The file to start by its number, counted from 1, where a name is shared or missing. */
  readonly number?: string;
  readonly machine?: ModelId;
}

type Parameters = Pick<URLSearchParams, "get">;

function parametersOf(url: URL): URLSearchParams {
  return new URLSearchParams(`${url.hash.slice(1)}&${url.search.slice(1)}`);
}

/** Without the end of the sentence that a link was pasted in. A bracket that the text itself opened is its own. */
function unpunctuated(text: string): string {
  let end = text.length;
  const isPunctuation = (char: string): boolean => /[.,;:!?'">\]\s…”’]/.test(char) || (char === ")" && !isInBrackets());
  const isInBrackets = (): boolean => text.lastIndexOf("(", end) > text.lastIndexOf(")", end - 2);
  while (end > 0 && isPunctuation(text[end - 1]!)) end--;
  return text.slice(0, end);
}

/** The part of an address that asks for something, without whatever else was added to it on its way. Empty if none. */
export function linkIn(url: URL): URLSearchParams {
  const ours = ["v", "data", "name", "tape", "load", "file", "machine"];
  const pairs = [...parametersOf(url)].filter(([name]) => ours.includes(name));
  // A name may really end in a full stop, so those are left for `programIn` to try both ways.
  const isName = (parameter: string): boolean => parameter === "load" || parameter === "name";
  const parameters = new URLSearchParams(
    pairs.map(([name, value]) => [name, isName(name) ? value : unpunctuated(value)]),
  );
  const asks = ["data", "tape", "load", "machine"].some((name) => parameters.has(name)) || url.hash.startsWith("#v=");
  return asks ? parameters : new URLSearchParams();
}

export async function followLink(parameters: Parameters, task: Task): Promise<Link> {
  const machine = parseMachine(parameters.get("machine"));
  const address = parameters.get("tape");
  const file = address === null ? await carriedFile(parameters) : await fetchFile(address, task);
  return { file, load: parameters.get("load") ?? undefined, number: parameters.get("file") ?? undefined, machine };
}

/** The index of the file that a link asks to start, if it asks for one. */
export function programIn(tape: Tape, { load, number }: Link): number | undefined {
  if (!number) return load ? findProgram(tape, load, unpunctuated(load)) : undefined;
  const index = Number(number) - 1;
  if (tape.files[index]?.header) return index;
  throw new JszxError(`The tape has no file ${number.slice(0, 10)} to start. It has ${tape.files.length} in all.`);
}

/** The file of a disk that the link starts, by index or by a name that may lack its extension. */
export function fileOfDisk(files: Tape, link: Link): string | number | undefined {
  return link.number ? programIn(files, link) : link.load && unpunctuated(link.load);
}

/** What a link must say to start this file of a tape. */
export function startOf(tape: Tape, index: number): Pick<Link, "load" | "number"> {
  const { name } = tape.files[index]!;
  const isOnly = startable(tape).find((each) => tape.files[each]!.name === name) === index;
  return name && isOnly ? { load: name } : { number: String(index + 1) };
}

/** An address of this page that carries the file in its fragment, which browsers never send to a server. */
export async function makeLink(bytes: Uint8Array, name: string, { load, number, machine }: Link): Promise<string> {
  const choices = { ...(load && { load }), ...(number && { file: number }), ...(machine && { machine }) };
  const fragment = new URLSearchParams({ v: VERSION, name, ...choices, data: await pack(bytes) });
  return `${location.origin}${location.pathname}#${fragment}`;
}

async function carriedFile(parameters: Parameters): Promise<File | undefined> {
  const version = parameters.get("v");
  const data = parameters.get("data");
  if (version === null && data === null) return undefined;
  if (Number(version) > Number(VERSION)) {
    throw new JszxError("This link was made by a newer jszx. Reload the page to update it, and try again.");
  }
  return new File([await unpack(data ?? "")], parameters.get("name") ?? "Tape from a link");
}

function parseMachine(text: string | null): ModelId | undefined {
  const model = MODEL_IDS.find((id) => id === text?.toLowerCase());
  if (model || !text) return model;
  throw new JszxError(`There is no machine called "${text.slice(0, 40)}". The choices are ${MODEL_IDS.join(", ")}.`);
}
