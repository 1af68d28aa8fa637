import type { Block, Machine, ModelId, Spectrum, Tape } from "../../src/index.ts";
import { Emitter, type Program } from "../../src/internal.ts";
import type { Player } from "../player/player.ts";
import { findLines, putInDeck } from "../player/tapes.ts";
import { OwnFiles } from "./own-files.ts";
import { type ProgramChange, ProgramWatcher } from "./program-watcher.ts";
import { AT_THE_PROMPT, showingAfter } from "./showing.ts";
import { type KeptWork, newWorkspace, type Showing, type Workspace } from "./workspace.ts";

/** While the machine runs, its program is looked at no more often than this. */
const LOOK_MS = 100;

/** A machine that is ready to be shown. */
export interface Start {
  readonly spectrum: Spectrum;
  readonly showing: Showing;
  readonly paused?: boolean;
  /** By default the tab stays in the one that it is in. */
  readonly workspace?: Workspace;
  /** Files for it to load besides those of the user's own tape. */
  readonly brought?: Tape;
}

export interface SessionEvents {
  /** What the machine is running is about to be given up: for other work, another program, or an edit of itself. */
  leaving: [forWhat: "workspace" | "program" | "edit"];
  /** The tab has gone to another workspace. */
  workspace: [];
  /** The machine, its tape or what it is showing has changed. */
  change: [];
  /** The BASIC program in memory has changed. */
  program: [change: ProgramChange];
  /** A SAVE has finished. These are the blocks of its file. */
  saved: [blocks: readonly Block[]];
  /** `ownTape` or `brought` has changed. */
  "own-tape": [];
  /** A piece of kept work has changed. */
  kept: [key: string];
}

/**
 * The one owner of the machine on show. A start builds its machine out of sight, and the session shows it only once
 * that has worked, so a bad file never disturbs the one that is running. A new start aborts the last.
 */
export class Session extends Emitter<SessionEvents> {
  readonly player: Player;
  readonly ownRoms: Map<string, Uint8Array> = new Map();
  readonly #watcher: ProgramWatcher = new ProgramWatcher((change) => this.#programChanged(change));
  readonly #ownFiles: OwnFiles = new OwnFiles();
  readonly #keptWork: Map<string, KeptWork<unknown>> = new Map();
  #showing: Showing = AT_THE_PROMPT;
  #workspace: Workspace = newWorkspace();
  /** The program that was started has given a report. */
  #hasStopped: boolean = false;
  #starting: AbortController = new AbortController();
  #alongside: AbortController = new AbortController();
  #inWorkspace: AbortController = new AbortController();

  constructor(player: Player) {
    super();
    this.player = player;
    player.settings.on("change", () => this.#setUpDeck(player.machine));
    player.follow((machine) => [
      ...this.#watcher.follow(machine),
      machine.on("saved", (blocks) => {
        this.#ownFiles.add(blocks, machine.deck.ownTape);
        this.emit("saved", blocks);
        this.emit("own-tape");
      }),
      machine.on("report", () => {
        this.#hasStopped = true;
      }),
      machine.on("side", () => this.#setShowing({ ...this.#showing, program: undefined })),
      // Time may be turned back, but what was saved stays saved.
      machine.on("restore", () => this.#setUpDeck(machine)),
    ]);
    let lastLook = 0;
    player.on("draw", () => {
      if (!player.paused && performance.now() - lastLook < LOOK_MS) return;
      lastLook = performance.now();
      this.#watcher.look();
    });
  }

  get showing(): Showing {
    return this.#showing;
  }

  get workspace(): Workspace {
    return this.#workspace;
  }

  /** Aborted when the tab goes to another workspace. */
  get inWorkspace(): AbortSignal {
    return this.#inWorkspace.signal;
  }

  get wantedModel(): ModelId | undefined {
    return this.#workspace.wantedModel;
  }

  get tape(): Tape | undefined {
    return this.player.machine.deck.tape;
  }

  /** The lines of BASIC that the last "program" event announced. */
  get program(): Uint8Array | undefined {
    return this.#watcher.program;
  }

  /** The index of the tape's program that is in memory, which may have been loaded by the one that was started. */
  get running(): number | undefined {
    const lines = this.player.machine.program()?.program;
    const found = this.tape && lines?.length ? findLines(this.tape, lines) : -1;
    return found >= 0 ? found : this.#showing.program;
  }

  get ownTape(): Tape {
    return this.#ownFiles.saved;
  }

  set ownTape(tape: Tape) {
    this.#ownFiles.replace(tape, this.brought);
    this.#setUpDeck(this.player.machine);
    this.emit("own-tape");
  }

  /** Files that came with a saved machine, and are not on the user's own tape. */
  get brought(): Tape {
    return this.#ownFiles.brought;
  }

  /** Begins a start, and aborts the one that is under way. The signal is aborted by the next. */
  begin(): AbortSignal {
    this.#alongside.abort();
    this.#starting.abort();
    this.#starting = new AbortController();
    return this.#starting.signal;
  }

  /** Begins a start that lets the one under way go on, and gives way to it. Any later start aborts it. */
  beginAlongside(): AbortSignal {
    this.#alongside.abort();
    this.#alongside = new AbortController();
    return this.#alongside.signal;
  }

  /** Ends the start that `signal` belongs to. Throws its AbortError if another has begun meanwhile. */
  show({ spectrum, showing, paused, workspace = this.#workspace, brought }: Start, signal: AbortSignal): void {
    signal.throwIfAborted();
    if (signal !== this.#alongside.signal) this.#alongside.abort();
    const hasMoved = workspace !== this.#workspace;
    this.#leave(hasMoved ? "workspace" : "program");
    this.#workspace = workspace;
    this.#showing = showing;
    if (brought?.blocks.length || this.brought.blocks.length) this.#ownFiles.replace(this.ownTape, brought);
    this.#setUpDeck(spectrum.machine);
    this.player.show(spectrum, paused);
    if (hasMoved) {
      this.#inWorkspace.abort();
      this.#inWorkspace = new AbortController();
      for (const [key, work] of this.#keptWork) work.restore(workspace.kept.get(key));
      this.emit("workspace");
    }
    this.emit("own-tape");
    this.emit("change");
  }

  /**
   * Loads and starts a program on the same machine, so that time can be turned back past it.
   * `isEdit` says that it was made from the program in memory, which is then no loss.
   */
  loadProgram(program: Program, isEdit: boolean): void {
    this.begin();
    this.#leave(isEdit ? "edit" : "program");
    this.player.machine.loadProgram(program);
    this.player.paused = false;
    this.#setShowing({ title: program.name ?? AT_THE_PROMPT.title, reason: this.#showing.reason });
  }

  /** Puts a tape in the deck of the running machine. */
  insert(tape: Tape): void {
    putInDeck(this.player.machine.deck, tape);
    this.#setShowing({ ...this.#showing, program: undefined });
  }

  /** Has a piece of work kept with this tab's machine. Gives the function to call whenever the work changes. */
  keep<Value>(key: string, work: KeptWork<Value>): () => void {
    this.#keptWork.set(key, work);
    work.restore(this.#workspace.kept.get(key) as Value | undefined);
    return (): void => this.emit("kept", key);
  }

  /** Brings the workspace's copies of kept work up to date, where they are stale. Gives the keys of those. */
  collect(isStale: (key: string) => boolean): string[] {
    const stale = [...this.#keptWork].filter(([key]) => isStale(key));
    for (const [key, work] of stale) {
      const value = work.capture();
      if (value === undefined) this.#workspace.kept.delete(key);
      else this.#workspace.kept.set(key, value);
    }
    return stale.map(([key]) => key);
  }

  #leave(forWhat: SessionEvents["leaving"][0]): void {
    this.#watcher.look();
    this.emit("leaving", forWhat);
    this.#hasStopped = false;
  }

  #setShowing(showing: Showing): void {
    this.#showing = showing;
    this.emit("change");
  }

  #programChanged(change: ProgramChange): void {
    const [showing, { machine }] = [this.#showing, this.player];
    const now = { machine, ownTape: this.#ownFiles.forDeck, hasStopped: this.#hasStopped };
    // The first program of a machine is the one that `show` was told of.
    const next = change.isFirst ? showing : showingAfter(change, showing, now);
    if (next.title !== showing.title || next.program !== showing.program) {
      this.#hasStopped = false;
      this.#setShowing(next);
    }
    this.emit("program", change);
  }

  #setUpDeck({ deck }: Machine): void {
    const speed = this.player.setting("realSpeedLoading", false) ? "real" : "instant";
    const exactNames = this.player.setting("exactNames", false);
    // Each of these is an input to the machine, so none is set needlessly.
    if (deck.speed !== speed) deck.speed = speed;
    if (deck.exactNames !== exactNames) deck.exactNames = exactNames;
    if (deck.ownTape !== this.#ownFiles.forDeck) deck.ownTape = this.#ownFiles.forDeck;
  }
}
