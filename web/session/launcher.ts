import {
  type Machine,
  type MachineState,
  type ModelChoice,
  type ModelId,
  Spectrum,
  type Tape,
  type TapeFile,
} from "../../src/index.ts";
import { inBackground } from "../files/background.ts";
import type { Opened } from "../files/jobs.ts";
import type { Link } from "../links/link.ts";
import type { Player } from "../player/player.ts";
import { readFile } from "../player/read-file.ts";
import { canStart, findProgram, labelOf, labelTape, nameOf, startable } from "../player/tapes.ts";
import { stem } from "../ui/format.ts";
import { AT_THE_PROMPT, type Session } from "./session.ts";
import type { Showing, Workspace } from "./workspace.ts";

export interface StartOptions {
  /** From `Session.begin`, if the start began earlier, as with fetching or reading a file. */
  readonly signal?: AbortSignal;
  /** By default the tab stays in the one that it is in. */
  readonly workspace?: Workspace;
  /** The model, in place of the one that the user or the tape would choose. */
  readonly choice?: ModelChoice;
}

/** A machine to be switched on. */
interface Plan {
  readonly tape: Tape | undefined;
  readonly showing: Showing;
  /** Asked unless the user has chosen a model. */
  model(signal: AbortSignal): ModelChoice | Promise<ModelChoice>;
  load?(machine: Machine): void;
}

const USUAL_MODEL: ModelChoice = { model: "48", reason: "" };
const FILES_OWN_MODEL = "that is what the file is for";

/** The ways to start something in a session: a tape's program, a listing, a saved machine, or BASIC's prompt. */
export class Launcher {
  readonly #session: Session;
  readonly #player: Player;
  /** The start that will bring the model that the user has just chosen, until it ends. */
  #modelChange: AbortSignal | undefined;

  constructor(session: Session) {
    this.#session = session;
    this.#player = session.player;
  }

  /** Starts what a file holds. */
  async open(opened: Opened, options: StartOptions = {}): Promise<void> {
    if ("tape" in opened) return this.#openTape(opened.tape, options);
    const title = stem(opened.name);
    if ("state" in opened) await this.resume(opened.state, { title, reason: FILES_OWN_MODEL }, options);
    else await this.#runLoose(opened.program, title, () => ({ model: opened.model, reason: FILES_OWN_MODEL }), options);
    for (const note of opened.notes) this.#player.notify(note);
  }

  /** Does what a link asks for. `usual` is the tape to use if it names none. */
  async openLink({ file, load, machine }: Link, options: StartOptions & { usual?: Tape } = {}): Promise<void> {
    const { signal = this.#session.begin(), workspace, usual } = options;
    const choice = machine && { model: machine, reason: "the link asks for it" };
    const start = { signal, workspace, choice };
    const opened = file && (await readFile(this.#player.notices, { file, name: file.name, machine }, signal));
    if (opened && !("tape" in opened)) return this.open(opened, start);
    const tape = opened?.tape ?? usual;
    // The link's model holds for the other programs of its tape too, and for no other file.
    if (tape && choice) labelTape(tape, { ...labelOf(tape), choice });
    const program = tape && (load ? findProgram(tape, load) : opened && startable(tape)[0]);
    if (tape && (program !== undefined || (opened && canStart(tape)))) await this.run(tape, program, start);
    else await this.toPrompt(tape, start);
  }

  /** Puts a tape in the deck. Nothing restarts, unless the machine was about to be changed for another model. */
  async insert(tape: Tape, { signal = this.#session.begin() }: StartOptions = {}): Promise<void> {
    signal.throwIfAborted();
    this.#session.insert(tape);
    if (this.#modelChange) await this.toPrompt(tape, { signal });
  }

  /**
   * Loads and starts one file of a tape on a new machine; with no index, whatever `LOAD ""` finds.
   * `playAs` answers the deck if it asks which file to play.
   */
  run(tape: Tape, program: number | undefined, options: StartOptions & { playAs?: string } = {}): Promise<void> {
    const file = tape.files[program ?? -1];
    const showing = { title: file ? nameOf(file) : stem(labelOf(tape).name), program };
    const load = (machine: Machine): void => {
      machine.load(program);
      if (options.playAs !== undefined) answerWith(machine, options.playAs);
    };
    return this.#start({ tape, showing, model: (signal) => this.#modelFor(tape, program, signal), load }, options);
  }

  /** Starts a program from the user's own tape. */
  runOwn(file: TapeFile): Promise<void> {
    const { ownTape } = this.#session;
    const index = ownTape.files.findLastIndex((each) => each.name === file.name);
    return this.#runLoose(file, nameOf(file), (signal) => this.#modelFor(ownTape, index, signal), {});
  }

  /** Starts the same program again on this model, or with none on the one that its tape suggests. */
  async changeModel(model: ModelId | undefined): Promise<void> {
    const { tape, showing, workspace } = this.#session;
    const signal = this.#session.begin();
    const before = workspace.wantedModel;
    workspace.wantedModel = model;
    this.#modelChange = signal;
    try {
      if (tape && showing.program !== undefined) await this.run(tape, showing.program, { signal });
      else await this.toPrompt(tape, { signal });
    } catch (error) {
      if (!signal.aborted) workspace.wantedModel = before;
      throw error;
    } finally {
      if (this.#modelChange === signal) this.#modelChange = undefined;
    }
  }

  /** Switches off and on again, with the tape left in. */
  reset(): Promise<void> {
    const same = { model: this.#player.machine.model.id, reason: "" };
    return this.#start({ tape: this.#session.tape, showing: AT_THE_PROMPT, model: () => same }, {});
  }

  /** Switches a new machine on, with this tape in its deck. */
  toPrompt(tape: Tape | undefined, options: StartOptions = {}): Promise<void> {
    return this.#start({ tape, showing: AT_THE_PROMPT, model: () => USUAL_MODEL }, options);
  }

  /** Carries on from a saved machine. If that has no tape, the tab's stays in the deck. */
  async resume(
    state: MachineState,
    showing: Showing,
    { signal = this.#session.begin(), workspace, paused }: StartOptions & { paused?: boolean } = {},
  ): Promise<void> {
    const spectrum = await Spectrum.open(state, { wait: false });
    const { tape } = this.#session;
    if (tape && !spectrum.deck.tape && !workspace) spectrum.deck.insert(tape);
    this.#session.show({ spectrum, showing, paused, workspace }, signal);
  }

  /** A tape is only put in if it has nothing to start, or if the machine is waiting for one, as for a second side. */
  async #openTape(tape: Tape, options: StartOptions): Promise<void> {
    const { deck } = this.#player.machine;
    const isAwaited = deck.listening && !deck.playing && !deck.question;
    const [first] = startable(tape);
    if (canStart(tape) && !isAwaited) return this.run(tape, first, options);
    await this.insert(tape, options);
    const run = (): Promise<boolean> => this.#player.attempt(() => this.run(tape, first));
    const action = canStart(tape) ? { label: "Start it instead", run } : undefined;
    this.#player.notify(`${labelOf(tape).name} is in the deck, for the running program to load from.`, { action });
  }

  /** Starts a program that is not on the deck's tape, which stays in for it to load from. */
  #runLoose(file: TapeFile, title: string, model: Plan["model"], options: StartOptions): Promise<void> {
    const { data, header, autostart, name } = file;
    const program = { bytes: data, variablesAt: header?.parameter2, autostart: autostart ?? 0, name };
    const load = (machine: Machine): void => machine.loadProgram(program);
    return this.#start({ tape: this.#session.tape, showing: { title }, model, load }, options);
  }

  async #start(plan: Plan, options: StartOptions): Promise<void> {
    const { signal = this.#session.begin(), workspace = this.#session.workspace, choice } = options;
    const wanted = workspace.wantedModel && { model: workspace.wantedModel, reason: "you chose it" };
    const { model, reason } = choice ?? wanted ?? (await plan.model(signal));
    const rom = this.#session.ownRoms.get(model);
    const spectrum = await Spectrum.open(undefined, {
      machine: model,
      roms: rom && [rom],
      issue2: this.#player.setting("issue2", false),
      lateTiming: this.#player.setting("lateTiming", false),
      wait: false,
    });
    if (plan.tape) spectrum.deck.insert(plan.tape);
    plan.load?.(spectrum.machine);
    this.#session.show({ spectrum, showing: { ...plan.showing, reason }, workspace }, signal);
    if (!plan.load) this.#player.skipBoot();
  }

  async #modelFor(tape: Tape, file: number | undefined, signal: AbortSignal): Promise<ModelChoice> {
    const { choice, name } = labelOf(tape);
    if (choice) return choice;
    const task = this.#player.notices.task("Finding the right machine", signal);
    return inBackground("chooseModel", { tape, file, name }, task).finally(task.end);
  }
}

function answerWith(machine: Machine, name: string): void {
  const stop = machine.on("frame", () => {
    const choice = machine.deck.question?.choices.lastIndexOf(name);
    if (choice === undefined) return;
    stop();
    if (choice >= 0) machine.deck.answer(choice);
  });
}
