import { JszxError, MODEL_IDS, type ModelId } from "../../src/index.ts";
import type { Task } from "../ui/notices.ts";
import { fetchFile } from "./fetch-file.ts";
import { pack, unpack } from "./payload.ts";

const VERSION = "1";

/** What a link, or an embedding page, asks for. */
export interface Link {
  readonly file?: File;
  readonly load?: string;
  readonly machine?: ModelId;
}

type Parameters = Pick<URLSearchParams, "get">;

function parametersOf(url: URL): URLSearchParams {
  return new URLSearchParams(`${url.hash.slice(1)}&${url.search.slice(1)}`);
}

/** The part of an address that asks for something, without whatever else was added to it on its way. Empty if none. */
export function linkIn(url: URL): URLSearchParams {
  const ours = ["v", "data", "name", "tape", "load", "machine"];
  const parameters = new URLSearchParams([...parametersOf(url)].filter(([name]) => ours.includes(name)));
  const asks = ["data", "tape", "load", "machine"].some((name) => parameters.has(name)) || url.hash.startsWith("#v=");
  return asks ? parameters : new URLSearchParams();
}

export async function followLink(parameters: Parameters, task: Task): Promise<Link> {
  const machine = parseMachine(parameters.get("machine"));
  const address = parameters.get("tape");
  const file = address === null ? await carriedFile(parameters) : await fetchFile(address, task);
  return { file, load: parameters.get("load") ?? undefined, machine };
}

/** An address of this page that carries the file in its fragment, which browsers never send to a server. */
export async function makeLink(bytes: Uint8Array, name: string, machine?: ModelId): Promise<string> {
  const fragment = new URLSearchParams({ v: VERSION, name, ...(machine && { machine }), data: await pack(bytes) });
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
