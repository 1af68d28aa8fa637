import { diagnose, type Tape } from "../../src/index.ts";
import { shelveTape } from "../app/shelf.ts";
import type { Host } from "../host.ts";
import { labelOf, labelTape } from "../player/tapes.ts";
import { stem } from "../ui/format.ts";

const EDITED = " (edited)";
const MOST_STEPS = 200;

/**
 * The versions of the tape in the deck. Each change puts a new one in the deck and on the shelf, in place of the last.
 * The tape that the changes began from stays on the shelf.
 */
export class EditHistory {
  readonly #host: Host;
  #versions: Tape[] = [];
  #at: number = 0;
  #origin: Tape | undefined;
  /** The shelf is written in the order of the changes. */
  #shelving: Promise<unknown> = Promise.resolve();

  constructor(host: Host) {
    this.#host = host;
  }

  get tape(): Tape | undefined {
    return this.#versions[this.#at];
  }

  get canUndo(): boolean {
    return this.#at > 0;
  }

  get canRedo(): boolean {
    return this.#at + 1 < this.#versions.length;
  }

  /** Says whether the deck has been given another tape. An earlier version, as after a rewind, is like an undo. */
  follow(): boolean {
    const { tape } = this.#host.session;
    if (tape === this.tape) return false;
    const at = tape ? this.#versions.indexOf(tape) : -1;
    if (at >= 0) this.#at = at;
    else [this.#origin, this.#versions, this.#at] = [tape, tape ? [tape] : [], 0];
    return true;
  }

  change(next: Tape): Promise<void> {
    const { name, choice } = this.tape ? labelOf(this.tape) : { name: "New tape", choice: undefined };
    const tape = { ...next, findings: diagnose(next) };
    labelTape(tape, {
      name: name.endsWith(EDITED) ? name : stem(name) + EDITED,
      choice: next.files.length > (this.tape?.files.length ?? 0) ? undefined : choice,
    });
    const before = this.tape;
    this.#versions = [...this.#versions.slice(0, this.#at + 1), tape].slice(-MOST_STEPS);
    return this.#goTo(this.#versions.length - 1, before);
  }

  undo(): Promise<void> {
    return this.#goTo(Math.max(0, this.#at - 1), this.tape);
  }

  redo(): Promise<void> {
    return this.#goTo(Math.min(this.#versions.length - 1, this.#at + 1), this.tape);
  }

  async #goTo(at: number, before: Tape | undefined): Promise<void> {
    const { launcher, database } = this.#host;
    this.#at = at;
    const tape = this.tape!;
    const isOurs = (version: Tape | undefined): version is Tape => version !== undefined && version !== this.#origin;
    const outdated = before !== tape && isOurs(before) ? labelOf(before).id : undefined;
    const isNew = isOurs(tape);
    this.#shelving = this.#shelving.then(async () => {
      if (isNew) await shelveTape(database, tape);
      if (outdated && (!isNew || (await database.get("shelf", labelOf(tape).id))))
        await database.delete("shelf", outdated);
    });
    await launcher.insert(tape);
  }
}
