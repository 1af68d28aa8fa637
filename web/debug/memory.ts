import { applyPokes, hex, SYSVAR } from "../../src/index.ts";
import { itemTool } from "../panels/section.ts";
import { el } from "../ui/index.ts";
import { hexField } from "./hex-field.ts";
import type { Inspector } from "./inspector.ts";
import { readPlace, withHexOffset } from "./notation.ts";
import { entry, setText, type View } from "./view.ts";

const COLUMNS = 8;
const ROWS = 8;
const SIZE = COLUMNS * ROWS;
const MOVES: Readonly<Record<string, number>> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  Enter: 1,
  ArrowUp: -COLUMNS,
  ArrowDown: COLUMNS,
};

const characterOf = (byte: number): string => (byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : "·");

/** Memory as the CPU sees it, in bytes that can be typed over. */
export function memoryView(inspector: Inspector): View {
  let start: number = SYSVAR.CHARS;
  const addressOf = (index: number): number => (start + index) & 0xffff;
  const problem = el("p", { class: "problem", role: "alert" });
  const cells = Array.from({ length: SIZE }, (_, index) => {
    const write = (value: number): void =>
      inspector.edit((machine) => applyPokes(machine, [{ address: addressOf(index), value }]));
    const cell = hexField("", 2, write, (why) => setText(problem, why));
    // The grid is one stop for Tab, and the arrows move within it.
    cell.element.tabIndex = index === 0 ? 0 : -1;
    cell.element.addEventListener("keydown", (event) => {
      const move = MOVES[event.key];
      if (move === undefined) return;
      event.preventDefault();
      cell.element.blur();
      if (!cells[index + move]) show(start + Math.sign(move) * COLUMNS, undefined);
      (cells[index + move] ?? cells[index + move - Math.sign(move) * COLUMNS])!.element.focus();
    });
    return cell;
  });
  const rows = Array.from({ length: ROWS }, (_, row) => {
    const [address, text, name] = [el("span"), el("span", { class: "text" }), el("span", { class: "name" })];
    const own = cells.slice(row * COLUMNS, (row + 1) * COLUMNS).map((cell) => cell.element);
    return { address, text, name, element: el("div", {}, address, el("span", {}, ...own), text, name) };
  });

  function show(from: number, moment: string | undefined): void {
    start = from & 0xffff;
    const { board } = inspector.machine;
    const { names } = inspector;
    const nameOf = (index: number): string | undefined =>
      withHexOffset(names.of(addressOf(index), board.pagedRom() ?? -1));
    for (const [index, cell] of cells.entries()) {
      cell.show(board.peek(addressOf(index)), moment);
      cell.element.ariaLabel = `Byte at ${hex(addressOf(index))}`;
      cell.element.title = [hex(addressOf(index)), nameOf(index)].join(" ").trim();
    }
    for (const [row, { address, text, name }] of rows.entries()) {
      const first = row * COLUMNS;
      const named = Array.from({ length: COLUMNS }, (_, column) => nameOf(first + column));
      setText(address, hex(addressOf(first)));
      setText(text, Array.from(board.read(addressOf(first), COLUMNS), characterOf).join(""));
      setText(name, named.filter((each) => each && !each.includes("+")).join(" "));
    }
  }

  const goTo = entry({ label: "Memory address", hint: "5B00 or FRAMES", action: "Go" }, (text) =>
    show(readPlace(text, inspector.names).address, undefined),
  );
  const element = el(
    "div",
    {},
    el("div", { class: "memory", role: "group", "aria-label": "Bytes" }, ...rows.map((row) => row.element)),
    problem,
    el(
      "div",
      { class: "row paging" },
      goTo,
      itemTool("Lower addresses", "step-out", () => show(start - SIZE, undefined)),
      itemTool("Higher addresses", "step-into", () => show(start + SIZE, undefined)),
    ),
  );
  return { element, update: () => show(start, inspector.moment) };
}
