import { type Input, JszxError, type MachineState, type Tape } from "../../src/index.ts";
import { findLines, labelOf, labelTape } from "../player/tapes.ts";
import type { Launcher } from "../session/launcher.ts";
import type { Session } from "../session/session.ts";
import type { Workspace } from "../session/workspace.ts";
import type { Database, Write } from "../storage/database.ts";
import { partId, type SessionRecord } from "../storage/records.ts";
import { lockSession, rememberSessionOfTab, sessionsInUse } from "../storage/session-lock.ts";
import { messageOf } from "../ui/format.ts";
import { newId } from "../ui/id.ts";

const SAVE_AFTER_INPUT_MS = 300;
const SAVE_WHILE_RUNNING_MS = 2000;
export const SESSIONS_KEPT = 20;
/** Inputs that can put something into a machine that is in no file. */
const WORK: readonly Input["kind"][] = ["key-down", "type", "press", "keys", "joystick", "load-program", "poke"];
/** Inputs that the page makes by itself. */
const SETTINGS: readonly Input["kind"][] = ["deck-speed", "deck-exact-names", "deck-own-tape", "kempston"];

/** Keeps this tab's session in the database as it runs, in a record that no other tab writes to. */
export class SessionStore {
  readonly #session: Session;
  readonly #launcher: Launcher;
  readonly #database: Database;
  /** The lock on the workspace's record, which `resume` takes ahead of the move. */
  readonly #locks: WeakMap<Workspace, Promise<(() => void) | undefined>> = new WeakMap();
  /** A visitor who has only looked leaves no record behind. */
  #touched: boolean = false;
  /** The machine may hold something that is in no file. */
  #workedOn: boolean = false;
  #storedTape: Tape | undefined;
  /** The kept work whose latest value is in the database. */
  #storedParts: Set<string> = new Set();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #due: number = Infinity;

  constructor(session: Session, launcher: Launcher, database: Database) {
    this.#session = session;
    this.#launcher = launcher;
    this.#database = database;
    const { player } = session;
    player.follow((machine) => {
      this.#workedOn = false;
      const onInput = ({ kind }: Input): void => {
        this.#workedOn ||= WORK.includes(kind);
        if (!SETTINGS.includes(kind)) this.#touch();
      };
      return [machine.on("input", onInput), machine.on("saved", () => this.#touch())];
    });
    let workspace: Workspace | undefined;
    session.on("change", () => {
      if (workspace === session.workspace) this.#touch();
      else this.#moved(workspace, session.workspace);
      workspace = session.workspace;
    });
    session.on("leaving", (next) => (next === session.workspace ? this.#setAside() : this.save()));
    session.on("kept", (key) => {
      this.#storedParts.delete(key);
      this.#touch();
    });
    // Another tab may have deleted this tab's record, and then whatever it referred to.
    database.on("swept", () => {
      this.#forgetStored();
      this.#saveIn(0);
    });
    player.on("draw", () => this.#saveIn(player.paused ? SAVE_AFTER_INPUT_MS : SAVE_WHILE_RUNNING_MS));
    document.addEventListener("visibilitychange", () => document.hidden && this.save());
    addEventListener("pagehide", () => this.save());
  }

  /** Every stored session, the newest first. */
  async all(): Promise<SessionRecord[]> {
    return (await this.#database.all("desks")).sort((a, b) => b.time - a.time);
  }

  /** Carries on from a stored session, or from a copy of it if another tab has it. False if it cannot be read. */
  async resume(listed: SessionRecord, signal: AbortSignal = this.#session.begin()): Promise<boolean> {
    if (listed.id === this.#session.workspace.id) return true;
    const unlock = await lockSession(listed.id);
    try {
      // The page that held the lock may have written once more as it closed.
      const record = (await this.#database.get("desks", listed.id)) ?? listed;
      const { id, link, wantedModel, title, program, reason, paused } = record;
      const workspace = { id: unlock ? id : newId(), link, wantedModel, kept: await this.#keptWorkOf(record) };
      if (unlock) this.#locks.set(workspace, Promise.resolve(unlock));
      const tape = await this.#tapeOf(record);
      const state = withTapes(record.state, tape, this.#session.ownTape);
      await this.#launcher.resume(state, { title, program, reason }, { paused, workspace, signal });
      this.#storedTape = tape;
      this.#workedOn = record.holds !== undefined;
      if (unlock) this.#touch();
      return true;
    } catch (error) {
      unlock?.();
      signal.throwIfAborted();
      this.#database.reportDamage("desks", listed.id, `Where you left off could not be restored. ${messageOf(error)}`);
      return false;
    }
  }

  save(): void {
    clearTimeout(this.#timer);
    this.#due = Infinity;
    if (!this.#touched) return;
    const { workspace } = this.#session;
    const stored = this.#storedParts;
    const changed = this.#session.collect((key) => !stored.has(key));
    const entries = [...workspace.kept];
    const texts = entries.filter((entry): entry is [string, string] => typeof entry[1] === "string");
    const parts = entries.filter(([, value]) => typeof value !== "string");
    const record: SessionRecord = {
      ...this.#capture(workspace.id),
      link: workspace.link,
      texts: Object.fromEntries(texts),
      parts: parts.map(([key]) => key),
      ...(entries.length > 0 && { holds: "work" }),
    };
    const writes = parts
      .filter(([key]) => !stored.has(key))
      .map(([key, value]): Write => ({ store: "parts", record: { id: partId(workspace.id, key), value } }));
    for (const key of [...changed, ...workspace.kept.keys()]) stored.add(key);
    this.#write(record, writes).then((isStored) => isStored || stored.clear());
  }

  /** Forgets the oldest sessions that hold nothing of the user's own making, and then what only they needed. */
  async tidy(): Promise<void> {
    const inUse = await sessionsInUse();
    const spare = (await this.all()).filter(({ holds }) => holds !== "work");
    // Each kind is counted apart, so that no number of links or glances can push a game out.
    const counts = new Map<string, number>();
    for (const { id, link, holds } of spare) {
      const kind = `${link !== undefined} ${holds}`;
      counts.set(kind, (counts.get(kind) ?? 0) + 1);
      if (counts.get(kind)! > SESSIONS_KEPT && !inUse.has(id)) await this.#database.delete("desks", id);
    }
    await this.#database.sweep();
  }

  #moved(from: Workspace | undefined, to: Workspace): void {
    if (from) this.#locks.get(from)?.then((unlock) => unlock?.());
    if (!this.#locks.has(to)) this.#locks.set(to, lockSession(to.id));
    rememberSessionOfTab(to.id);
    this.#forgetStored();
    this.#touched = false;
  }

  #forgetStored(): void {
    this.#storedTape = undefined;
    this.#storedParts = new Set();
  }

  /** What would be lost with the machine: a program that is on no tape, or the place that a program has reached. */
  #holds(): SessionRecord["holds"] {
    const { player, tape, ownTape } = this.#session;
    if (!this.#workedOn) return undefined;
    const program = player.machine.program()?.program;
    if (program?.length && ![tape, ownTape].some((each) => each && findLines(each, program) >= 0)) return "work";
    return undefined;
  }

  /** What is about to be replaced gets a record of its own, if it could not be had again from a file. */
  async #setAside(): Promise<void> {
    if (!this.#holds()) return;
    const { player, showing } = this.#session;
    const state = player.machine.capture();
    const isStored = await this.#write({ ...this.#capture(newId()), texts: {}, parts: [] });
    const run = async (): Promise<void> => {
      if (await player.attempt(() => this.#launcher.resume(state, showing))) this.#workedOn ||= !isStored;
    };
    const action = { label: "Go back to it", run };
    if (isStored) player.notify("What you had before is kept under Saves.", { action });
    else player.notify("What you had before could not be stored.", { kind: "error", lasting: true, action });
  }

  async #tapeOf({ tape }: SessionRecord): Promise<Tape | undefined> {
    if (!tape) return undefined;
    const contents = (await this.#database.get("files", tape.id))?.contents;
    if (!contents || contents instanceof Uint8Array) throw new JszxError(`Its tape, ${tape.name}, is missing.`);
    return labelTape(contents, tape);
  }

  async #keptWorkOf({ id, texts, parts }: SessionRecord): Promise<Map<string, unknown>> {
    const kept = new Map<string, unknown>(Object.entries(texts));
    for (const key of parts) {
      const part = await this.#database.get("parts", partId(id, key));
      if (part) kept.set(key, part.value);
    }
    return kept;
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

  #capture(id: string): Omit<SessionRecord, "texts" | "parts"> {
    const { player, showing, tape, wantedModel } = this.#session;
    const label = tape && labelOf(tape);
    return {
      ...showing,
      id,
      time: Date.now(),
      thumbnail: player.display.frame.toDataURL(),
      state: withTapes(player.machine.capture(), undefined, undefined),
      tape: label && { id: label.id, name: label.name, choice: label.choice },
      paused: player.paused,
      wantedModel,
      holds: this.#holds(),
    };
  }

  async #write(record: SessionRecord, others: readonly Write[] = []): Promise<boolean> {
    const { tape } = this.#session;
    const writes: Write[] = [{ store: "desks", record }, ...others];
    if (tape && tape !== this.#storedTape) {
      writes.push({ store: "files", record: { id: labelOf(tape).id, contents: tape } });
    }
    const isStored = await this.#database.put(...writes);
    if (isStored) this.#storedTape = tape;
    return isStored;
  }
}

function withTapes(state: MachineState, tape: Tape | undefined, ownTape: Tape | undefined): MachineState {
  return { ...state, deck: { ...state.deck, tape, ownTape: ownTape as Tape } };
}
