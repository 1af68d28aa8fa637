import type { Machine } from "../../src/index.ts";
import { Emitter, type Printout } from "../../src/internal.ts";
import type { Session } from "../session/session.ts";
import { isBlank } from "./blank.ts";

interface KeptPaper {
  readonly version: 1;
  readonly sheets: readonly Printout[];
}

/**
 * All that a tab's machines have printed. A machine's own printout goes back in time with it, and is gone when another
 * program starts. This paper only grows, until the user tears it off.
 */
export class Paper extends Emitter<{ change: [] }> {
  readonly #session: Session;
  readonly #changed: (() => void) | undefined;
  /** Each is what one machine printed with no jump in time. */
  #sheets: readonly Printout[] = [];
  /** The machine's printout as it was before the sheet that it is now printing, and the sheets before that one. */
  #before!: { printout: Printout; sheets: readonly Printout[] };

  constructor(session: Session) {
    super();
    this.#session = session;
    session.player.follow((machine) => {
      this.#resume(this.#sheets);
      return [
        machine.on("device", (id) => id === "printer" && this.#printed(machine)),
        machine.on("restore", () => this.#beginSheet()),
      ];
    });
    this.#changed = session.keep<KeptPaper>("paper", {
      capture: () => (this.#sheets.length > 0 ? { version: 1, sheets: this.#sheets } : undefined),
      restore: (kept) => this.#resume(kept?.sheets ?? []),
    });
  }

  get sheets(): readonly Printout[] {
    return this.#sheets;
  }

  /** Gives the sheets that there were. */
  tearOff(): readonly Printout[] {
    const torn = this.#sheets;
    const { machine } = this.#session.player;
    if (!isBlank(machine.printout)) machine.tearOffPaper();
    this.#resume([]);
    return torn;
  }

  putInFront(sheets: readonly Printout[]): void {
    this.#resume([...sheets, ...this.#sheets]);
  }

  /** A machine that comes with a printout, from a file or a link, shows it if there is no paper yet. */
  #resume(sheets: readonly Printout[]): void {
    const { printout } = this.#session.player.machine;
    this.#set(sheets.length > 0 || isBlank(printout) ? sheets : [printout]);
    this.#beginSheet();
  }

  #beginSheet(): void {
    this.#before = { printout: this.#session.player.machine.printout, sheets: this.#sheets };
  }

  #printed({ printout }: Machine): void {
    const { printout: old, sheets } = this.#before;
    // An unplugged printer forgets its printout.
    if (isBlank(printout)) this.#beginSheet();
    const sheet = { dots: printout.dots.subarray(old.dots.length), sent: printout.sent.subarray(old.sent.length) };
    if (!isBlank(sheet)) this.#set([...sheets, sheet]);
  }

  #set(sheets: readonly Printout[]): void {
    if (sheets === this.#sheets || sheets.length + this.#sheets.length === 0) return;
    this.#sheets = sheets;
    this.#changed?.();
    this.emit("change");
  }
}
