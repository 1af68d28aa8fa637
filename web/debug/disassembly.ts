import { type CodeLine, codeAround, hex } from "../../src/index.ts";
import { itemTool } from "../panels/section.ts";
import { el } from "../ui/index.ts";
import type { Inspector } from "./inspector.ts";
import { readPlace, withHexOffset } from "./notation.ts";
import { entry, keyedRows, setText, type View } from "./view.ts";

const ROWS = 12;
const ROWS_BEFORE = 3;

/** The code round PC, or round an address that was asked for. */
export function disassemblyView(inspector: Inspector): View {
  let lines: CodeLine[] = [];
  let followed: string | undefined;
  const list = el("div", { class: "listing code", role: "group", "aria-label": "Disassembly" });

  const row = (): { element: HTMLElement; update(line: CodeLine): void } => {
    let address = 0;
    const onclick = (): void => inspector.toggle({ kind: "address", address });
    const gutter = el("button", { type: "button", class: "gutter", onclick });
    const [bytes, text, name] = [el("span", { class: "bytes" }), el("code"), el("span", { class: "name" })];
    const element = el("div", { class: "line" }, gutter, bytes, text, name);
    const update = (line: CodeLine): void => {
      address = line.address;
      const isBroken = inspector.breakpoints.some((each) => each.kind === "address" && each.address === address);
      Object.assign(gutter, { ariaLabel: `Break at ${hex(address)}`, ariaPressed: String(isBroken) });
      element.ariaCurrent = address === inspector.machine.board.cpu.pc ? "step" : null;
      setText(gutter, hex(address));
      setText(bytes, line.bytes.map((byte) => hex(byte, 2)).join(""));
      setText(text, line.text);
      setText(name, [line.label && `${line.label}:`, withHexOffset(line.refersTo)].filter(Boolean).join(" "));
      name.classList.toggle("label", line.label !== undefined);
    };
    return { element, update };
  };
  const showRows = keyedRows<CodeLine>(list, (_, index) => String(index), row);
  const showFrom = (address: number, before: number): void => {
    lines = codeAround(inspector.machine, address, ROWS, before, inspector.names);
    showRows(lines);
  };

  const goTo = entry({ label: "Code address", hint: "8000 or CLS", action: "Go" }, (text) =>
    showFrom(readPlace(text, inspector.names).address, 0),
  );
  const paging = el(
    "div",
    { class: "row paging" },
    goTo,
    itemTool("Earlier code", "step-out", () => showFrom(lines[0]!.address, ROWS - 1)),
    itemTool("Later code", "step-into", () => showFrom(lines.at(-1)!.address, 0)),
  );
  const update = (): void => {
    const { pc } = inspector.machine.board.cpu;
    // The lines hold still while PC moves among them, or while it is the user who has moved them.
    const isInSight = lines.slice(0, -1).some(({ address }) => address === pc);
    const moment = inspector.moment ?? "running";
    const follows = lines.length === 0 || (moment !== followed && !isInSight);
    followed = moment;
    showFrom(follows ? pc : lines[0]!.address, follows ? ROWS_BEFORE : 0);
  };
  return { element: el("div", { class: "disassembly" }, list, paging), update };
}
