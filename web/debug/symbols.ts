import { readSymbols } from "../../src/internal.ts";
import { pickFile } from "../ui/fields.ts";
import { count, messageOf } from "../ui/format.ts";
import { button, el } from "../ui/index.ts";
import type { Inspector } from "./inspector.ts";
import { setText, type View } from "./view.ts";

const LARGEST_FILE = 16 << 20;

/** The assembler's symbol file that is in use, and the way to choose one. */
export function symbolsView(inspector: Inspector): View {
  const problem = el("p", { class: "problem", role: "alert" });
  const open = async (file: File): Promise<void> => {
    try {
      if (file.size > LARGEST_FILE) throw new Error("It is too big to be a symbol file.");
      const list = await readSymbols(new Uint8Array(await file.arrayBuffer()));
      inspector.useSymbols({ version: 1, name: file.name, list });
      setText(problem, "");
    } catch (error) {
      setText(problem, `${file.name}: ${messageOf(error)}`);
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
