import type { Board } from "../../src/index.ts";
import { el } from "../ui/index.ts";
import { hexField } from "./hex-field.ts";
import type { Inspector } from "./inspector.ts";
import { setText, type View } from "./view.ts";

/** In rows of two. */
const REGISTERS = [
  ["AF", "af"],
  ["AF′", "altAf"],
  ["BC", "bc"],
  ["BC′", "altBc"],
  ["DE", "de"],
  ["DE′", "altDe"],
  ["HL", "hl"],
  ["HL′", "altHl"],
  ["IX", "ix"],
  ["IY", "iy"],
  ["SP", "sp"],
  ["PC", "pc"],
  ["I", "i"],
  ["R", "r"],
] as const;

/** From bit 7 down. */
const FLAGS = [
  ["S", "Sign"],
  ["Z", "Zero"],
  ["5", "Bit 5"],
  ["H", "Half carry"],
  ["3", "Bit 3"],
  ["P", "Parity or overflow"],
  ["N", "Subtract"],
  ["C", "Carry"],
] as const;

const PAPER = { lines: 192, tstates: 128 } as const;
const PIXELS_PER_TSTATE = 2;

/** Lines count from the top of the paper. */
function beamOf({ model, tstate }: Board): string {
  const since = tstate - model.firstPixel;
  const line = Math.floor(since / model.lineTStates);
  const across = since - line * model.lineTStates;
  const isOnPaper = line >= 0 && line < PAPER.lines && across < PAPER.tstates;
  return `line ${line}, ${isOnPaper ? `x ${across * PIXELS_PER_TSTATE}` : "border"}`;
}

/** The CPU's registers and flags, which can be changed, and where it is in time. */
export function registersView(inspector: Inspector): View {
  const problem = el("p", { class: "problem", role: "alert" });
  const fields = REGISTERS.map(([label, name]) => {
    const write = (value: number): void =>
      inspector.edit((machine) => machine.setRegisters({ [name]: value, ...(name === "pc" && { halted: false }) }));
    return { label, name, field: hexField(label, name.length === 1 ? 2 : 4, write, (why) => setText(problem, why)) };
  });
  const flags = FLAGS.map(([letter, title], index) => {
    const mask = 0x80 >> index;
    const onclick = (): void => inspector.edit((machine) => machine.setRegisters({ af: machine.board.cpu.af ^ mask }));
    return {
      mask,
      element: el("button", { type: "button", title, "aria-label": `${letter}: ${title}`, onclick }, letter),
    };
  });
  const facts = Object.entries<(board: Board) => string>({
    Frame: ({ frame }) => String(frame),
    "T-state": ({ tstate }) => String(tstate),
    Beam: beamOf,
    CPU: ({ cpu }) => `IM ${cpu.im}, ${cpu.iff1 ? "EI" : "DI"}${cpu.halted ? ", halted" : ""}`,
  }).map(([label, read]) => ({ label, read, element: el("dd") }));

  const element = el(
    "div",
    { class: "cpu" },
    el("div", { class: "registers" }, ...fields.map(({ label, field }) => el("label", {}, label, field.element))),
    el(
      "div",
      {},
      el("div", { class: "flags", role: "group", "aria-label": "Flags" }, ...flags.map((flag) => flag.element)),
      el("dl", {}, ...facts.flatMap((fact) => [el("dt", {}, fact.label), fact.element])),
    ),
    problem,
  );
  const update = (): void => {
    const { board } = inspector.machine;
    for (const { name, field } of fields) field.show(board.cpu[name], inspector.moment);
    for (const flag of flags) flag.element.ariaPressed = String((board.cpu.f & flag.mask) !== 0);
    for (const fact of facts) setText(fact.element, fact.read(board));
  };
  return { element, update };
}
