import type { Input, MachineState, Tape } from "../../src/index.ts";
import type { Operator } from "../player/operator.ts";
import { findLines, labelOf, labelTape } from "../player/tapes.ts";
import type { Database, Write } from "../storage/database.ts";
import { claimDesk, desksInUse } from "../storage/desk-claim.ts";
import { type Desk, newId } from "../storage/records.ts";
import { messageOf } from "../ui/format.ts";

const SAVE_AFTER_INPUT_MS = 300;
const SAVE_WHILE_RUNNING_MS = 2000;
const DESKS_KEPT = 20;
const WORK: readonly Input["kind"][] = ["key-down", "type", "press", "keys", "load-program", "poke"];

/** Keeps this tab's machine in the database as it runs, on a desk that no other tab writes to. */
export class Desks {
  id: string = newId();
  readonly #operator: Operator;
  readonly #database: Database;
  #link: Desk["link"];
  #drafts: Desk["drafts"] = {};
  /** A visitor who has only looked leaves no desk behind. */
  #touched: boolean = false;
  /** False until the machine on show is this desk's: while the page starts, and while it goes to another desk. */
  #seated: boolean = false;
  /** The machine may hold something that is in no file. */
  #workedOn: boolean = false;
  #storedTape: Tape | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #due: number = Infinity;

  constructor(operator: Operator, database: Database) {
    this.#operator = operator;
    this.#database = database;
    const { player } = operator;
    player.follow((machine) => {
      this.#workedOn = false;
      const onInput = ({ kind }: Input): void => {
        this.#workedOn ||= WORK.includes(kind);
        this.#touch();
      };
      return [machine.on("input", onInput)];
    });
    operator.on("change", () => this.#touch());
    operator.on("leaving", () => this.#keepUnsavedProgram());
    player.on("draw", () => this.#saveIn(player.paused ? SAVE_AFTER_INPUT_MS : SAVE_WHILE_RUNNING_MS));
    document.addEventListener("visibilitychange", () => document.hidden && this.save());
    addEventListener("pagehide", () => this.save());
  }

  /** Every desk, the newest first. */
  async all(): Promise<Desk[]> {
    return (await this.#database.all("desks")).sort((a, b) => b.time - a.time);
  }

  draft(key: string): string | undefined {
    return this.#drafts[key];
  }

  setDraft(key: string, text: string): void {
    this.#drafts[key] = text;
    this.#touch();
  }

  /** Leaves the present desk as it is, and gives whatever `start` shows a new one. */
  async beginAfresh(link: Desk["link"], start: () => Promise<unknown>): Promise<void> {
    await this.#move(start, newId(), link, {});
    await claimDesk(this.id, true);
  }

  /** Carries on from a desk, or from a copy of it if another tab is there. False if it cannot be read. */
  async resume(desk: Desk): Promise<boolean> {
    const { wantedModel } = this.#operator;
    try {
      const state = withTapes(desk.state, await this.#tapeOf(desk), this.#operator.ownTape);
      const { title, program, reason, paused } = desk;
      this.#operator.wantedModel = desk.wantedModel;
      const start = (): Promise<void> => this.#operator.resume(state, { title, program, reason }, { paused });
      await this.#move(start, newId(), desk.link, { ...desk.drafts });
    } catch (error) {
      this.#operator.wantedModel = wantedModel;
      this.#database.reportDamage("desks", desk.id, `Where you left off could not be restored. ${messageOf(error)}`);
      return false;
    }
    this.#workedOn = true;
    if (await claimDesk(desk.id, false)) {
      this.id = desk.id;
      this.#touched = true;
    } else await claimDesk(this.id, true);
    return true;
  }

  save(): void {
    clearTimeout(this.#timer);
    this.#due = Infinity;
    if (this.#touched && this.#seated) this.#write(this.id);
  }

  /** Forgets the oldest desks, and then the tapes that only they needed. */
  async tidy(): Promise<void> {
    const inUse = await desksInUse();
    const desks = await this.all();
    // Those from links are counted apart, so that no number of links can push the user's own work out.
    const kinds = [desks.filter(({ link }) => link), desks.filter(({ link }) => !link)];
    for (const { id } of kinds.flatMap((kind) => kind.slice(DESKS_KEPT))) {
      if (!inUse.has(id)) await this.#database.delete("desks", id);
    }
    await this.#database.sweep();
  }

  /** A program that is on no tape would be gone for good, so the machine that holds it gets a desk of its own. */
  #keepUnsavedProgram(): void {
    const { player, showing, tape, ownTape } = this.#operator;
    const program = player.machine.program()?.program;
    if (!this.#seated || !this.#workedOn || !program?.length) return;
    if ([tape, ownTape].some((each) => each && findLines(each, program) >= 0)) return;
    const state = player.machine.capture();
    this.#write(newId());
    const run = async (): Promise<void> => {
      await player.attempt(() => this.#operator.resume(state, showing, {}));
      this.#workedOn = true;
    };
    player.notify("What you had before is kept under Saves.", { action: { label: "Go back to it", run } });
  }

  async #move(start: () => Promise<unknown>, id: string, link: Desk["link"], drafts: Desk["drafts"]): Promise<void> {
    this.save();
    const seated = this.#seated;
    this.#seated = false;
    await start().finally(() => {
      this.#seated = seated;
    });
    this.#seated = true;
    this.id = id;
    this.#link = link;
    this.#drafts = drafts;
    this.#touched = false;
  }

  async #tapeOf({ tape }: Desk): Promise<Tape | undefined> {
    if (!tape) return undefined;
    const contents = (await this.#database.get("files", tape.id))?.contents;
    if (!contents || contents instanceof Uint8Array) throw new Error(`Its tape, ${tape.name}, is missing.`);
    this.#storedTape = contents;
    return labelTape(contents, tape);
  }

  #touch(): void {
    this.#touched = true;
    this.#saveIn(SAVE_AFTER_INPUT_MS);
  }

  #saveIn(delay: number): void {
    const due = performance.now() + delay;
    if (!this.#touched || due >= this.#due) return;
    clearTimeout(this.#timer);
    this.#due = due;
    this.#timer = setTimeout(() => this.save(), delay);
  }

  async #write(id: string): Promise<void> {
    const { player, showing, tape, wantedModel } = this.#operator;
    const record: Desk = {
      ...showing,
      id,
      time: Date.now(),
      thumbnail: player.display.frame.toDataURL(),
      state: withTapes(player.machine.capture(), undefined, undefined),
      tape: tape && { id: labelOf(tape).id, name: labelOf(tape).name },
      paused: player.paused,
      wantedModel,
      link: this.#link,
      drafts: this.#drafts,
    };
    const writes: Write[] = [{ store: "desks", record }];
    if (tape && tape !== this.#storedTape)
      writes.push({ store: "files", record: { id: labelOf(tape).id, contents: tape } });
    if (await this.#database.put(...writes)) this.#storedTape = tape;
  }
}

function withTapes(state: MachineState, tape: Tape | undefined, ownTape: Tape | undefined): MachineState {
  return { ...state, deck: { ...state.deck, tape, ownTape: ownTape as Tape } };
}
