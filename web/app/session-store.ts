import { createTape, type Input, JszxError, type MachineState, type Tape } from "../../src/index.ts";
import { labelOf, labelTape } from "../player/tapes.ts";
import type { Launcher } from "../session/launcher.ts";
import type { Session } from "../session/session.ts";
import type { Workspace } from "../session/workspace.ts";
import type { Database, Write } from "../storage/database.ts";
import { partId, type SessionRecord, type TapeRef } from "../storage/records.ts";
import { lockSession, rememberSessionOfTab, sessionsInUse } from "../storage/session-lock.ts";
import { messageOf } from "../ui/format.ts";
import { newId } from "../ui/id.ts";
import { UnsavedWork } from "./unsaved-work.ts";

const SAVE_AFTER_INPUT_MS = 300;
const SAVE_WHILE_RUNNING_MS = 2000;
export const SESSIONS_KEPT = 20;
/** The page says that it has kept a game from a tape only if it has run for this long, which is about a minute. */
const FRAMES_WORTH_A_NOTICE = 3000;
const PARTLY_READ = "This tab carries on without what could not be read. The whole session is kept under Saves.";
/** Inputs that the page makes by itself. */
const SETTINGS: readonly Input["kind"][] = ["deck-speed", "deck-exact-names", "deck-own-tape", "attach"];

/** Loads the code for the kept work of these keys. */
type PrepareFor = (keys: readonly string[]) => Promise<unknown>;

/** Keeps this tab's session in the database as it runs, in a record that no other tab writes to. */
export class SessionStore {
  readonly #session: Session;
  readonly #launcher: Launcher;
  readonly #database: Database;
  readonly #prepareFor: PrepareFor;
  readonly #unsaved: UnsavedWork;
  /** The lock on the workspace's record, which `resume` takes ahead of the move. */
  readonly #locks: WeakMap<Workspace, Promise<(() => void) | undefined>> = new WeakMap();
  /** A visitor who has only looked leaves no record behind. */
  #touched: boolean = false;
  #storedTapes: Set<Tape> = new Set();
  /** The kept work whose latest value is in the database. */
  #storedParts: Set<string> = new Set();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #due: number = Infinity;

  constructor(session: Session, launcher: Launcher, database: Database, prepareFor: PrepareFor) {
    this.#prepareFor = prepareFor;
    this.#session = session;
    this.#launcher = launcher;
    this.#database = database;
    const { player } = session;
    this.#unsaved = new UnsavedWork(session);
    player.follow((machine) => [machine.on("input", ({ kind }) => SETTINGS.includes(kind) || this.#touch())]);
    // At once, so that a tab that carries on from this record does not make the same SAVE again.
    session.on("saved", () => this.#touch(0));
    let workspace: Workspace | undefined;
    session.on("change", () => {
      if (workspace === session.workspace) this.#touch();
      else this.#moved(workspace, session.workspace);
      workspace = session.workspace;
    });
    session.on("leaving", (forWhat) => {
      if (forWhat === "workspace") this.save();
      else if (forWhat === "program") this.#setAside();
    });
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

  /**
   * Carries on from a stored session. It takes a copy if another tab has it, or if a part of it cannot be read, which
   * must then not be written over. False if the session itself cannot be read.
   */
  async resume(listed: SessionRecord, signal: AbortSignal = this.#session.begin()): Promise<boolean> {
    if (listed.id === this.#session.workspace.id) return true;
    const unlock = await lockSession(listed.id);
    try {
      // The page that held the lock may have written once more as it closed.
      const record = (await this.#database.get("desks", listed.id)) ?? listed;
      const { id, link, wantedModel, title, program, reason, isSnapshot, paused } = record;
      const { kept, isWhole } = await this.#keptWorkOf(record);
      const isOurs = unlock !== undefined && isWhole;
      const workspace = { id: isOurs ? id : newId(), link, wantedModel, kept };
      if (isOurs) this.#locks.set(workspace, Promise.resolve(unlock));
      else unlock?.();
      await this.#prepareFor([...kept.keys()]);
      const tapes = await this.#tapesOf(record);
      const { brought = createTape([]) } = record;
      const showing = { title, program, reason, isSnapshot };
      await this.#launcher.resume(withTapes(record, tapes), showing, { paused, brought, workspace, signal });
      this.#storedTapes = new Set(tapes.values());
      this.#unsaved.done = record.holds;
      if (isOurs) this.#touch();
      if (!isWhole) this.#session.player.notify(PARTLY_READ, { kind: "error", lasting: true });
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
    for (const { id, link, holds, isSnapshot = false } of spare) {
      const kind = `${link !== undefined} ${holds} ${isSnapshot}`;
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
    this.#storedTapes = new Set();
    this.#storedParts = new Set();
  }

  /** What is about to be replaced gets a record of its own, if it could not be had again from a file. */
  async #setAside(): Promise<void> {
    const { holds } = this.#unsaved;
    if (!holds) return;
    const { player, showing, brought } = this.#session;
    const state = player.machine.capture();
    const isStored = await this.#write({ ...this.#capture(newId()), texts: {}, parts: [] });
    if (holds === "progress" && !showing.isSnapshot && state.board.frame < FRAMES_WORTH_A_NOTICE) return;
    const run = async (): Promise<void> => {
      const isBack = await player.attempt(() => this.#launcher.resume(state, showing, { brought }));
      if (isBack && !isStored) this.#unsaved.done = holds;
    };
    const action = { label: "Go back to it", run };
    if (isStored) player.notify("What you had before is kept under Saves.", { action });
    else player.notify("What you had before could not be stored.", { kind: "error", lasting: true, action });
  }

  async #tapesOf({ tape, sides = [] }: SessionRecord): Promise<Map<string, Tape>> {
    const tapes = new Map<string, Tape>();
    for (const label of tape ? [tape, ...sides] : []) {
      const contents = tapes.get(label.id) ?? (await this.#database.get("files", label.id))?.contents;
      if (!contents || contents instanceof Uint8Array) throw new JszxError(`Its tape, ${label.name}, is missing.`);
      tapes.set(label.id, labelTape(contents, label));
    }
    return tapes;
  }

  async #keptWorkOf({ id, texts, parts }: SessionRecord): Promise<{ kept: Workspace["kept"]; isWhole: boolean }> {
    const kept = new Map<string, unknown>(Object.entries(texts));
    let isWhole = true;
    for (const key of parts) {
      const part = await this.#database.get("parts", partId(id, key));
      if (part) kept.set(key, part.value);
      else if (await this.#database.mayHave("parts", partId(id, key))) isWhole = false;
    }
    return { kept, isWhole };
  }

  #touch(delay: number = SAVE_AFTER_INPUT_MS): void {
    this.#touched = true;
    this.#saveIn(delay);
  }

  #saveIn(delay: number): void {
    const due = performance.now() + delay;
    if (!this.#touched || due >= this.#due) return;
    clearTimeout(this.#timer);
    this.#due = due;
    this.#timer = setTimeout(() => this.save(), delay);
  }

  #capture(id: string): Omit<SessionRecord, "texts" | "parts"> {
    const { player, showing, brought, wantedModel } = this.#session;
    const state = player.machine.capture();
    const { tape, sides } = state.deck;
    const deck = { ...state.deck, tape: undefined, ownTape: undefined, sides: sides && { ...sides, all: [] } };
    return {
      ...showing,
      id,
      time: Date.now(),
      thumbnail: player.display.frame.toDataURL(),
      state: { ...state, deck } as unknown as MachineState,
      tape: tape && refTo(tape),
      sides: sides?.all.map((side) => refTo(side.tape)),
      brought: brought.blocks.length > 0 ? brought : undefined,
      paused: player.paused,
      wantedModel,
      holds: this.#unsaved.holds,
    };
  }

  async #write(record: SessionRecord, others: readonly Write[] = []): Promise<boolean> {
    const { tape } = this.#session;
    const stored = this.#storedTapes;
    const inDeck = tape ? [tape, ...(labelOf(tape).sides ?? [])] : [];
    const tapes = [...new Set(inDeck)].filter((each) => !stored.has(each));
    const files = tapes.map((contents): Write => ({ store: "files", record: { id: labelOf(contents).id, contents } }));
    const isStored = await this.#database.put({ store: "desks", record }, ...others, ...files);
    // Only those in the deck are safe from another tab's sweep.
    if (isStored && stored === this.#storedTapes) this.#storedTapes = new Set(inDeck);
    return isStored;
  }
}

function refTo(tape: Tape): TapeRef {
  const { id, name, choice } = labelOf(tape);
  return { id, name, choice };
}

/** A record's state, whole but for the user's own tape, which the session puts in. */
function withTapes({ state, tape, sides }: SessionRecord, tapes: ReadonlyMap<string, Tape>): MachineState {
  const all = sides?.map(({ id, name }) => ({ name, tape: tapes.get(id)! })) ?? [];
  const deck = {
    ...state.deck,
    tape: tape && tapes.get(tape.id),
    sides: state.deck?.sides && { ...state.deck.sides, all },
    ownTape: createTape([]),
    // That tape may have changed since, so the deck is left to ask its question afresh.
    finder: { ...state.deck?.finder, doubt: undefined },
  };
  return { ...state, deck };
}
