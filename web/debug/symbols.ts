import { JszxError } from "../../src/index.ts";
import { aboutFile, readSymbols } from "../../src/internal.ts";
import type { Host } from "../host.ts";
import { pickFile } from "../ui/fields.ts";
import { count, messageOf } from "../ui/format.ts";
import { button, el } from "../ui/index.ts";
import { type Inspector, inspectorOf, type SymbolFile } from "./inspector.ts";
import { setText, type View } from "./view.ts";

const LARGEST_FILE = 16 << 20;

function symbolsIn(file: Blob, name: string): Promise<SymbolFile> {
  return aboutFile(name, async () => {
    if (file.size > LARGEST_FILE) throw new JszxError("It is too big to be a symbol file.");
    return { version: 1, name, list: await readSymbols(new Uint8Array(await file.arrayBuffer())) };
  });
}

/** Takes a symbol file that was opened like any other. The machine runs on. */
export async function openSymbols(host: Host, file: Blob, name: string): Promise<void> {
  const symbols = await symbolsIn(file, name);
  inspectorOf(host).useSymbols(symbols);
  host.notify(`Inspect now has ${count(symbols.list.length, "symbol")} from ${name}.`);
}

/** The assembler's symbol file that is in use, and the way to choose one. */
export function symbolsView(inspector: Inspector): View {
  const problem = el("p", { class: "problem", role: "alert" });
  const open = async (file: File): Promise<void> => {
    try {
      inspector.useSymbols(await symbolsIn(file, file.name));
      setText(problem, "");
    } catch (error) {
      setText(problem, messageOf(error));
    }
  };
  const summary = el("span", { class: "muted" });
  const choose = button({ label: "Symbol file", icon: "open", small: true, onclick: () => pickFile(open) });
  const forget = button({
    label: "Forget",
    kind: "quiet",
    small: true,
    onclick: () => inspector.useSymbols(undefined),
  });
  const update = (): void => {
    const { symbols } = inspector;
    forget.hidden = !symbols;
    setText(
      summary,
      symbols ? `${count(symbols.list.length, "symbol")} from ${symbols.name}` : "From pasmo, sjasmplus or z88dk",
    );
  };
  return { element: el("div", {}, el("div", { class: "row" }, choose, summary, forget), problem), update };
}
