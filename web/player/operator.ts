import {
  createTape,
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
import { Emitter } from "../ui/emitter.ts";
import { stem } from "../ui/format.ts";
import type { Player } from "./player.ts";
import { readFile } from "./read-file.ts";
import { canStart, findLines, findProgram, labelOf, nameOf, startable } from "./tapes.ts";

/** What is on the screen, and how it came to be there. */
export interface Showing {
  readonly title: string;
  /** The index of the file that was started from the tape in the deck. */
  readonly program?: number;
  /** Why it is on this model: a clause that reads after "because". */
  readonly reason?: string;
}

type Choosing = ModelChoice | Promise<ModelChoice>;

const AT_THE_PROMPT: Showing = { title: "BASIC" };
const USUAL_MODEL: ModelChoice = { model: "48", reason: "" };

/**
 * Does what a person at a Spectrum would: puts tapes in, starts programs, changes machines. Each start builds a new
 * machine and shows it only once that has worked, so a bad file never disturbs the one that is running.
 * It emits "leaving" just before the running machine is given up, and "change" after anything that it does.
 */
export class Operator extends Emitter<"leaving" | "change" | "own-tape"> {
  readonly player: Player;
  showing: Showing = AT_THE_PROMPT;
  /** The machine that the user asked for; undefined leaves the choice to each tape. */
  wantedModel: ModelId | undefined;
  readonly ownRoms: Map<string, Uint8Array> = new Map();
  #ownTape: Tape = createTape([]);
  #latestStart: number = 0;

  constructor(player: Player) {
    super();
    this.player = player;
    player.settings.on("change", () => this.#setUpDeck(player.machine));
    player.follow((machine) => [
      machine.on("saved", () => {
        this.ownTape = machine.deck.ownTape;
      }),
      // Time may be turned back, but what was saved stays saved.
      machine.on("restore", () => this.#setUpDeck(machine)),
    ]);
  }

  get tape(): Tape | undefined {
    return this.player.machine.deck.tape;
  }

  /** The index of the tape's program that is in memory, which may have been loaded by the one that was started. */
  get running(): number | undefined {
    const lines = this.player.machine.program()?.program;
    const found = this.tape && lines?.length ? findLines(this.tape, lines) : -1;
    return found >= 0 ? found : this.showing.program;
  }

  get ownTape(): Tape {
    return this.#ownTape;
  }

  set ownTape(tape: Tape) {
    this.#ownTape = tape;
    this.#setUpDeck(this.player.machine);
    this.emit("own-tape");
  }

  /** Starts what a file holds. */
  async open(opened: Opened): Promise<void> {
    if ("tape" in opened) return this.#openTape(opened.tape);
    const title = stem(opened.name);
    const reason = "that is what the file is for";
    if ("state" in opened) await this.resume(opened.state, { title, reason }, { keepTape: true });
    else await this.#runLoose(opened.program, title, this.#wanted() ?? { model: opened.model, reason });
    for (const note of opened.notes) this.player.notify(note);
  }

  /** Does what a link asks for. `usual` is the tape to use if it names none. */
  async openLink({ file, load, machine }: Link, usual?: Tape): Promise<void> {
    const opened = file && (await readFile(this.player.notices, { file, name: file.name, machine }));
    if (opened && !("tape" in opened)) return this.open(opened);
    const tape = opened?.tape ?? usual;
    const program = tape && (load ? findProgram(tape, load) : opened && startable(tape)[0]);
    const choice = machine && { model: machine, reason: "the link asks for it" };
    if (tape && (program !== undefined || (opened && canStart(tape)))) await this.run(tape, program, { choice });
    else await this.#start(tape, choice ?? USUAL_MODEL, AT_THE_PROMPT);
    this.wantedModel = machine;
    this.emit("change");
  }

  insert(tape: Tape): void {
    this.player.machine.deck.insert(tape);
    this.showing = { ...this.showing, program: undefined };
    this.emit("change");
  }

  /**
   * Loads and starts one file of a tape on a new machine; with no index, whatever `LOAD ""` finds.
   * `playAs` answers the deck if it asks which file to play.
   */
  async run(
    tape: Tape,
    program: number | undefined,
    options: { choice?: ModelChoice; playAs?: string } = {},
  ): Promise<void> {
    const file = tape.files[program ?? -1];
    const showing = { title: file ? nameOf(file) : stem(labelOf(tape).name), program };
    await this.#start(tape, options.choice ?? this.#chooseModel(tape, program), showing, (machine) => {
      machine.load(program);
      if (options.playAs !== undefined) answerWith(machine, options.playAs);
    });
  }

  /** Starts a program from the user's own tape. */
  runOwn(file: TapeFile): Promise<void> {
    const index = this.#ownTape.files.findLastIndex((each) => each.name === file.name);
    return this.#runLoose(file, nameOf(file), this.#chooseModel(this.#ownTape, index));
  }

  /** Starts the same program again, on whichever machine is wanted now. */
  restart(): Promise<void> {
    const { tape, showing } = this;
    if (tape && showing.program !== undefined) return this.run(tape, showing.program);
    return this.#start(tape, this.#wanted() ?? USUAL_MODEL, AT_THE_PROMPT);
  }

  /** Switches off and on again, with the tape left in. */
  reset(): Promise<void> {
    const same = { model: this.player.machine.model.id, reason: "" };
    return this.#start(this.tape, this.#wanted() ?? same, AT_THE_PROMPT);
  }

  async resume(
    state: MachineState,
    showing: Showing,
    options: { paused?: boolean; keepTape?: boolean },
  ): Promise<void> {
    const ticket = ++this.#latestStart;
    const spectrum = await Spectrum.open(state, { wait: false });
    if (options.keepTape && this.tape && !spectrum.deck.tape) spectrum.deck.insert(this.tape);
    this.#show(ticket, spectrum, showing, options.paused);
  }

  /** A tape is only put in if it has nothing to start, or if the machine is waiting for one, as for a second side. */
  async #openTape(tape: Tape): Promise<void> {
    const { deck } = this.player.machine;
    const isAwaited = deck.listening && !deck.playing && !deck.question;
    const start = (): Promise<void> => this.run(tape, startable(tape)[0]);
    if (canStart(tape) && !isAwaited) return start();
    this.insert(tape);
    const action = canStart(tape) ? { label: "Start it instead", run: () => this.player.attempt(start) } : undefined;
    this.player.notify(`${labelOf(tape).name} is in the deck, for the running program to load from.`, { action });
  }

  /** Starts a program that is not on the deck's tape, which stays in for it to load from. */
  #runLoose({ data, header, autostart, name }: TapeFile, title: string, choice: Choosing): Promise<void> {
    const program = { bytes: data, variablesAt: header?.parameter2, autostart: autostart ?? 0, name };
    return this.#start(this.tape, choice, { title }, (machine) => machine.loadProgram(program));
  }

  async #start(
    tape: Tape | undefined,
    choice: Choosing,
    showing: Showing,
    prepare?: (machine: Machine) => void,
  ): Promise<void> {
    const ticket = ++this.#latestStart;
    const wasInDeck = tape === this.tape;
    const { model, reason } = await choice;
    const rom = this.ownRoms.get(model);
    const spectrum = await Spectrum.open(undefined, {
      machine: model,
      roms: rom && [rom],
      issue2: this.player.setting("issue2", false),
      lateTiming: this.player.setting("lateTiming", false),
      wait: false,
    });
    if (wasInDeck && tape !== this.tape && ticket === this.#latestStart) {
      // Another tape was put in while the ROM was being fetched. It stays in, so no program of the old one can start.
      const same = this.#wanted() ?? { model, reason: "" };
      if (showing.program !== undefined) return this.#start(this.tape, same, AT_THE_PROMPT);
      return this.#start(this.tape, choice, showing, prepare);
    }
    if (tape) spectrum.deck.insert(tape);
    prepare?.(spectrum.machine);
    this.#show(ticket, spectrum, { ...showing, reason });
    if (!prepare && this.player.spectrum === spectrum) this.player.skipBoot();
  }

  #wanted(): ModelChoice | undefined {
    return this.wantedModel && { model: this.wantedModel, reason: "you chose it" };
  }

  async #chooseModel(tape: Tape, file: number | undefined): Promise<ModelChoice> {
    const known = this.#wanted() ?? labelOf(tape).choice;
    if (known) return known;
    const task = this.player.notices.task("Finding the right machine");
    return inBackground("chooseModel", { tape, file, name: labelOf(tape).name }, task).finally(task.end);
  }

  #show(ticket: number, spectrum: Spectrum, showing: Showing, paused?: boolean): void {
    if (ticket !== this.#latestStart) return;
    this.emit("leaving");
    this.showing = showing;
    this.#setUpDeck(spectrum.machine);
    this.player.show(spectrum, paused);
    this.emit("change");
  }

  #setUpDeck({ deck }: Machine): void {
    const speed = this.player.setting("realSpeedLoading", false) ? "real" : "instant";
    const exactNames = this.player.setting("exactNames", false);
    // Each of these is an input to the machine, so none is set needlessly.
    if (deck.speed !== speed) deck.speed = speed;
    if (deck.exactNames !== exactNames) deck.exactNames = exactNames;
    if (deck.ownTape !== this.#ownTape) deck.ownTape = this.#ownTape;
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
