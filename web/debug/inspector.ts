import {
  type Breakpoint,
  Debugger,
  describeBreakpoint,
  HeatMap,
  inspectBasic,
  type Machine,
  Names,
  type StepKind,
} from "../../src/index.ts";
import type { CodeSymbol } from "../../src/internal.ts";
import { editorMarks } from "../editor/marks.ts";
import type { Host } from "../host.ts";
import { messageOf } from "../ui/format.ts";
import { historyOf } from "./history-binding.ts";
import { onRefresh } from "./view.ts";

/** A step that is not over by then is waiting for something, so the machine is left to run in the open. */
const UNSEEN_FRAMES = 50;

/** An assembler's symbols, as they are kept with the tab. */
export interface SymbolFile {
  readonly version: 1;
  readonly name: string;
  readonly list: readonly CodeSymbol[];
}

/** Breakpoints, stepping and the heat map, for whichever machine is on the screen. Its panels only show it. */
export class Inspector {
  readonly host: Host;
  /** What the machine is paused for. */
  cause: Breakpoint | StepKind | undefined;
  /** Called when a breakpoint has paused the page. */
  onBreak: (breakpoint: Breakpoint) => void = () => {};
  #machine: Machine;
  #debugger: Debugger;
  #heat: HeatMap | undefined;
  #symbols: SymbolFile | undefined;
  #names: Names | undefined;
  readonly #keepBreakpoints: () => void;
  readonly #keepSymbols: () => void;

  constructor(host: Host) {
    this.host = host;
    this.#machine = host.spectrum.machine;
    this.#debugger = this.#newDebugger();
    host.on("machine", () => this.#follow());
    host.on("frame", () => this.cause && this.#stopped());
    host.on("pace", () => {
      if (host.paused) this.#debugger.cancelStep();
      else this.cause = undefined;
    });
    editorMarks.onToggleBreakpoint = (line: number): void => this.toggle({ kind: "line", line });
    this.#keepBreakpoints = host.keep<{ version: 1; list: Breakpoint[] }>("breakpoints", {
      capture: () => (this.breakpoints.length > 0 ? { version: 1, list: this.breakpoints } : undefined),
      restore: (kept) => {
        for (const breakpoint of this.breakpoints) this.#debugger.remove(breakpoint);
        for (const breakpoint of kept?.list ?? []) this.#debugger.add(breakpoint);
        editorMarks.set({ breakpoints: this.brokenLines });
      },
    });
    this.#keepSymbols = host.keep<SymbolFile>("symbols", {
      capture: () => this.#symbols,
      restore: (kept) => {
        this.#symbols = kept;
        this.#names = undefined;
      },
    });
    onRefresh(host, () => this.#markEditor());
    this.#markEditor();
  }

  get machine(): Machine {
    return this.host.spectrum.machine;
  }

  get breakpoints(): Breakpoint[] {
    return this.#debugger.breakpoints;
  }

  get symbols(): SymbolFile | undefined {
    return this.#symbols;
  }

  /** The names of this machine's ROM, and the symbols. */
  get names(): Names {
    if (!this.#names) {
      this.#names = new Names(this.machine.model.id);
      this.#names.add(this.#symbols?.list ?? []);
    }
    return this.#names;
  }

  get brokenLines(): Set<number> {
    return new Set(this.breakpoints.flatMap((breakpoint) => (breakpoint.kind === "line" ? [breakpoint.line] : [])));
  }

  /** Each line's share of the time, while that is being measured. */
  get heat(): Map<number, number> | undefined {
    return this.#heat?.shares();
  }

  /** Tells one pause from the next. Undefined while running. */
  get moment(): string | undefined {
    const { frame, tstate } = this.machine.board;
    return this.host.paused ? `${frame} ${tstate}` : undefined;
  }

  get status(): string {
    if (!this.host.paused) return "Running";
    return typeof this.cause === "object"
      ? `Stopped ${isAfter(this.cause) ? "after" : "at"} ${this.describe(this.cause)}`
      : "Paused";
  }

  describe(breakpoint: Breakpoint): string {
    const symbol = "address" in breakpoint && this.names.symbolAt(breakpoint.address);
    return `${describeBreakpoint(breakpoint)}${symbol ? ` (${symbol})` : ""}`;
  }

  useSymbols(symbols: SymbolFile | undefined): void {
    this.#symbols = symbols;
    this.#names = undefined;
    this.#keepSymbols();
    this.host.redraw();
  }

  measureHeat(isOn: boolean): void {
    this.#heat?.dispose();
    this.#heat = isOn ? new HeatMap(this.machine) : undefined;
    this.host.redraw();
  }

  add(breakpoint: Breakpoint): void {
    this.#debugger.add(breakpoint);
    this.#changed();
  }

  toggle(breakpoint: Breakpoint): void {
    if (!this.#debugger.remove(breakpoint)) this.#debugger.add(breakpoint);
    this.#changed();
  }

  /** Makes a change to the machine, and shows it; or says why not. */
  edit(change: (machine: Machine) => void): void {
    try {
      change(this.machine);
    } catch (error) {
      this.host.notify(messageOf(error), { kind: "error" });
    }
    this.host.redraw();
  }

  step(kind: StepKind): void {
    this.#whilePaused(() => {
      this.#debugger.beginStep(kind);
      if (kind === "into") historyOf(this.host).stepForward();
      else this.machine.runFrames(UNSEEN_FRAMES);
      if (kind === "into" || this.cause) return;
      this.host.paused = false;
      this.host.screen.focus({ preventScroll: true });
    });
  }

  stepBack(by: "instruction" | "statement"): void {
    this.#whilePaused(() => {
      const history = historyOf(this.host);
      const moved = by === "statement" ? history.stepBackTo({ kind: by }) : history.stepBack();
      if (!moved) this.host.notify(`There is no earlier ${by} to go back to.`);
    });
  }

  #whilePaused(work: () => void): void {
    this.host.paused = true;
    this.cause = undefined;
    this.edit(work);
  }

  #newDebugger(): Debugger {
    const stops = new Debugger(this.#machine, (cause) => {
      this.cause = cause;
    });
    this.#machine.on("restore", () => {
      this.cause = undefined;
    });
    return stops;
  }

  /** Breakpoints carry over, since running a program again makes a new machine. */
  #follow(): void {
    if (this.#machine === this.machine) return;
    const { breakpoints } = this;
    this.#debugger.dispose();
    this.#machine = this.machine;
    this.#names = undefined;
    this.#debugger = this.#newDebugger();
    this.cause = undefined;
    for (const breakpoint of breakpoints) this.#debugger.add(breakpoint);
    if (this.#heat) this.measureHeat(true);
  }

  #stopped(): void {
    const { cause, host } = this;
    host.paused = true;
    host.redraw();
    if (typeof cause === "object") void host.showPanel("debug").then(() => this.onBreak(cause));
  }

  #changed(): void {
    this.#keepBreakpoints();
    editorMarks.set({ breakpoints: this.brokenLines });
    this.host.redraw();
  }

  #markEditor(): void {
    const shares = this.heat ?? new Map<number, number>();
    const hottest = Math.max(...shares.values());
    const heat = new Map([...shares].map(([line, share]) => [line, share / hottest]));
    editorMarks.set({ running: inspectBasic(this.machine)?.running, heat });
  }
}

/** These stop when the instruction has been run, so PC is at the next one. */
function isAfter({ kind }: Breakpoint): boolean {
  return kind === "write" || kind === "in" || kind === "out";
}

const inspectors = new WeakMap<Host, Inspector>();

export function inspectorOf(host: Host): Inspector {
  if (!inspectors.has(host)) inspectors.set(host, new Inspector(host));
  return inspectors.get(host)!;
}
