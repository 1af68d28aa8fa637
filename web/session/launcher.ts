import {
  JszxError,
  type Machine,
  type ModelChoice,
  type ModelId,
  Spectrum,
  type Tape,
  type TapeFile,
} from "../../src/index.ts";
import { hasUsr0Mode } from "../../src/internal.ts";
import { inBackground } from "../files/background.ts";
import { fileOfDisk, type Link, programIn } from "../links/link.ts";
import { hasDrive } from "../player/drive.ts";
import type { Player } from "../player/player.ts";
import { type Opened, readFile } from "../player/read-file.ts";
import {
  canStart,
  isLabelled,
  labelOf,
  labelSides,
  labelTape,
  nameOf,
  putInDeck,
  sidesFrom,
  startable,
} from "../player/tapes.ts";
import { stem } from "../ui/format.ts";
import type { Session } from "./session.ts";
import { AT_THE_PROMPT } from "./showing.ts";
import type { Showing, Workspace } from "./workspace.ts";

export interface StartOptions {
  /** From `Session.begin`, if the start began earlier, as with fetching or reading a file. */
  readonly signal?: AbortSignal;
  /** By default the tab stays in the one that it is in. */
  readonly workspace?: Workspace;
  /** The model, in place of the one that the user or the tape would choose. */
  readonly choice?: ModelChoice;
}

export interface ResumeOptions extends StartOptions {
  readonly paused?: boolean;
  /** What to call its tape, if the page has not seen that before. */
  readonly tapeName?: string;
  /** Stands in for the files that it saved itself. */
  readonly brought?: Tape;
  readonly roms?: readonly Uint8Array[];
  /** The file of a disk to start, by name or index. By default the disk starts itself. */
  readonly load?: string | number;
  /** Called just before it is shown. */
  prepare?(machine: Machine): void;
}

export interface LinkOptions extends StartOptions {
  /** The tape to use if the link names none. */
  readonly usual?: Tape;
  /** False takes a ZIP's first file where the user would be asked to choose. */
  readonly asks?: boolean;
}

/** A machine to be switched on. */
interface Plan {
  readonly tape: Tape | undefined;
  readonly showing: Showing;
  /** Asked unless the user has chosen a model. */
  model(signal: AbortSignal): ModelChoice | Promise<ModelChoice>;
  load?(machine: Machine, choice: ModelChoice): void;
}

const USUAL_MODEL: ModelChoice = { model: "48", reason: "" };
const FILES_OWN_MODEL = "that is what the file is for";
const NOT_A_PROGRAM = { replay: "an RZX recording", pokes: "a POK file", rom: "a ROM image" } as const;

/** The ways to start something in a session: a tape's program, a listing, a saved machine, or BASIC's prompt. */
export class Launcher {
  readonly #session: Session;
  readonly #player: Player;
  /** The user has chosen a model, and no machine has been shown since. */
  #isModelDue: boolean = false;

  constructor(session: Session) {
    this.#session = session;
    this.#player = session.player;
    session.on("leaving", () => {
      this.#isModelDue = false;
    });
  }

  /** Starts what a file holds. */
  async open(opened: Opened, options: Pick<ResumeOptions, keyof StartOptions | "load"> = {}): Promise<void> {
    const { name } = opened;
    const title = stem(name);
    let notes: readonly string[] = opened.notes;
    if (opened.kind === "replay" || opened.kind === "pokes" || opened.kind === "rom") {
      const what = NOT_A_PROGRAM[opened.kind];
      throw new JszxError(`${name} is ${what}, not a program. Download it, and use “Open a file” in jszx's own page.`);
    }
    if (opened.kind === "tape") await this.#openTape(opened.tape, options);
    else if (opened.kind === "listing") {
      const model = (): ModelChoice => ({ model: opened.model, reason: FILES_OWN_MODEL });
      await this.#runLoose(opened.tape.files[0]!, title, model, options);
    } else {
      const showing = { title, reason: FILES_OWN_MODEL, isSnapshot: true };
      const rom = opened.kind === "disk" ? this.#session.ownRoms.get("plus3") : undefined;
      ({ notes } = await this.resume(opened, showing, { ...options, roms: rom && [rom], tapeName: name }));
      if (opened.kind === "disk") this.#player.skipBoot();
    }
    for (const note of notes) this.#player.notify(note);
  }

  /** Does what a link asks for. */
  async openLink(link: Link, options: LinkOptions = {}): Promise<void> {
    const { signal = this.#session.begin(), workspace, usual, asks = true } = options;
    const { file, machine } = link;
    const choice = machine && { model: machine, reason: "the link asks for it" };
    const start = { signal, workspace, choice };
    const load = link.load || (asks ? undefined : false);
    const opened = file && (await readFile(this.#player.notices, { file, name: file.name, machine, load }, signal));
    if (opened?.kind === "disk") return this.open(opened, { ...start, load: fileOfDisk(opened.tape, link) });
    if (opened && opened.kind !== "tape") return this.open(opened, start);
    const tape = opened?.tape ?? usual;
    // The link's model holds for the other programs of its tape too, and for no other file.
    if (tape && choice) labelTape(tape, { ...labelOf(tape), choice });
    const program = tape && (programIn(tape, link) ?? (opened && startable(tape)[0]));
    if (tape && (program !== undefined || (opened && canStart(tape)))) await this.run(tape, program, start);
    else await this.toPrompt(tape, start);
  }

  /** Puts a tape in the deck. Nothing restarts, unless the machine was about to be changed for another model. */
  async insert(tape: Tape, { signal = this.#session.begin() }: StartOptions = {}): Promise<void> {
    signal.throwIfAborted();
    this.#session.insert(tape);
    if (this.#isModelDue) await this.toPrompt(tape, { signal });
  }

  /**
   * Loads and starts one file of a tape on a new machine; with no index, whatever `LOAD ""` finds.
   * `data` is the file that the program is to get when it loads one of that type.
   */
  run(tape: Tape, program: number | undefined, options: StartOptions & { data?: TapeFile } = {}): Promise<void> {
    const file = tape.files[program ?? -1];
    const showing = { title: file ? nameOf(file) : stem(labelOf(tape).name), program };
    const load = (machine: Machine, { usr0 }: ModelChoice): void => {
      machine.load(program, { usr0 });
      if (options.data) machine.deck.choose(options.data);
    };
    const model: Plan["model"] = (signal) => this.#modelFor(tape, program, signal);
    return this.#start({ tape, showing, model, load }, options);
  }

  /** Starts a program that the user saved. */
  runOwn(tape: Tape, file: TapeFile): Promise<void> {
    return this.#runLoose(file, nameOf(file), (signal) => this.#modelFor(tape, tape.files.indexOf(file), signal), {});
  }

  /**
   * Starts the same program again on this model, or with none on the one that its tape suggests.
   * A file that is on its way still comes, and starts on that model.
   */
  async changeModel(model: ModelId | undefined): Promise<void> {
    const { tape, showing, workspace } = this.#session;
    const signal = this.#session.beginAlongside();
    const before = workspace.wantedModel;
    workspace.wantedModel = model;
    this.#isModelDue = true;
    try {
      if (tape && showing.program !== undefined) await this.run(tape, showing.program, { signal });
      else await this.#start(this.#planToMove(), { signal });
    } catch (error) {
      if (!signal.aborted) [workspace.wantedModel, this.#isModelDue] = [before, false];
      throw error;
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
    saved: Parameters<typeof Spectrum.open>[0],
    showing: Showing,
    options: ResumeOptions = {},
  ): Promise<Spectrum> {
    const { signal = this.#session.begin(), workspace, paused, roms, load, tapeName = showing.title } = options;
    const spectrum = await Spectrum.open(saved, { roms, load, wait: false });
    const { deck, machine } = spectrum;
    const { tape } = this.#session;
    const sides = machine.capture().deck.sides?.all ?? [];
    for (const side of sides) if (!isLabelled(side.tape)) labelTape(side.tape, { name: side.name });
    labelSides(sides.map((side) => side.tape));
    if (deck.tape && !isLabelled(deck.tape)) labelTape(deck.tape, { name: tapeName });
    if (tape && !deck.tape && !workspace) putInDeck(deck, tape);
    options.prepare?.(machine);
    this.#session.show({ spectrum, showing, paused, workspace, brought: options.brought ?? deck.ownTape }, signal);
    return spectrum;
  }

  /** A BASIC program that came from no tape goes along to the new model, and runs there unless it was only typed in. */
  #planToMove(): Plan {
    const { tape, showing } = this.#session;
    const bytes = showing.isSnapshot ? undefined : this.#player.machine.program()?.program;
    const model = (): ModelChoice => USUAL_MODEL;
    if (!bytes?.length) return { tape, showing: AT_THE_PROMPT, model };
    const autostart = showing.title === AT_THE_PROMPT.title ? undefined : 0;
    return { tape, showing, model, load: (machine) => machine.loadProgram({ bytes, autostart, name: showing.title }) };
  }

  /** A tape is only put in if it has nothing to start, or if the machine is waiting for one, as for a second side. */
  async #openTape(tape: Tape, options: StartOptions): Promise<void> {
    const { machine } = this.#player;
    const { deck } = machine;
    // Then it is only our own LOAD that waits, after a tape that gave it nothing.
    const hasNothing = machine.starting || (deck.tape?.files.length === 0 && machine.program()?.program.length === 0);
    const isAwaited = deck.listening && !deck.playing && !deck.question && !hasNothing;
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
    const { wantedModel } = workspace;
    const wanted = wantedModel && { model: wantedModel, reason: "you chose it" };
    const setting = await this.#withUsr0(choice ?? wanted ?? (await plan.model(signal)), plan);
    const { model, reason } = setting;
    const rom = this.#session.ownRoms.get(model);
    const spectrum = await Spectrum.open(undefined, {
      machine: model,
      roms: rom && [rom],
      issue2: this.#player.setting("issue2", false),
      lateTiming: this.#player.setting("lateTiming", false),
      wait: false,
    });
    signal.throwIfAborted();
    if (workspace.wantedModel !== wantedModel) return this.#start(plan, { signal, workspace: options.workspace });
    if (plan.tape) putInDeck(spectrum.deck, plan.tape);
    // The disk stays in the drive, as the tape stays in the deck.
    const disk = workspace === this.#session.workspace ? this.#player.spectrum.disk : undefined;
    if (disk && hasDrive(spectrum)) spectrum.insertDisk(disk);
    plan.load?.(spectrum.machine, setting);
    // What a saved machine brought stays for as long as its tape does, as through a reset.
    const isSameTape = plan.tape === this.#session.tape && !options.workspace;
    const brought = isSameTape ? this.#session.brought : undefined;
    this.#session.show({ spectrum, showing: { ...plan.showing, reason }, workspace, brought }, signal);
    if (!plan.load) this.#player.skipBoot();
  }

  /** Whoever asks for a 128K is not expected to know that a loader needs its USR 0 mode. */
  async #withUsr0(choice: ModelChoice, { tape, showing: { program: file } }: Plan): Promise<ModelChoice> {
    if (choice.usr0 || !hasUsr0Mode(choice.model) || !tape || file === undefined) return choice;
    return { ...choice, usr0: await inBackground("needsUsr0", { tape, file }) };
  }

  async #modelFor(tape: Tape, file: number | undefined, signal: AbortSignal): Promise<ModelChoice> {
    const { choice, name } = labelOf(tape);
    if (choice) return choice;
    const task = this.#player.notices.task("Finding the right machine", signal);
    return inBackground("chooseModel", { tape, file, name, sides: sidesFrom(tape).slice(1) }, task).finally(task.end);
  }
}
