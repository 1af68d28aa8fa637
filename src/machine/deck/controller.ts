import type { TapeRoutines } from "../../basic-rom/index.ts";
import { type Block, printable, type Tape } from "../../tape/index.ts";
import type { Wiring } from "../wiring.ts";
import { Finder, type FinderState } from "./finder.ts";
import type { DeckInput, LoadSpeed, Question } from "./inputs.ts";
import { BUSY_READS, hearsTape } from "./loader-probe.ts";
import { Motor, type MotorState } from "./motor.ts";
import { Recorder, type RecorderState } from "./recorder.ts";
import {
  blockRequest,
  canLoadAtOnce,
  type FileRequest,
  fileRequest,
  isBreaking,
  isReadingHeader,
  loadAtOnce,
  mendArrayName,
} from "./rom-routines.ts";
import { type Sides, sideWithFile } from "./sides.ts";

/** What the controller keeps in mind from one frame to the next. */
interface Attention {
  /** Frames for which the last probe's answer still stands, and that answer. */
  trust: number;
  heard: boolean;
  /** The last frame had no read of the port. */
  blind: boolean;
  /** The tape has stopped at a block that offers a choice. */
  atMenu: boolean;
  /** The open question has been announced. */
  asked: boolean;
  /** The cue is to load at once, whatever the speed. */
  rush: boolean;
}

export interface DeckState {
  tape: Tape | undefined;
  /** Only for a title that has several tapes. */
  sides?: Sides;
  ownTape: Tape;
  speed: LoadSpeed;
  exactNames: boolean;
  playAs: string | undefined;
  attention: Attention;
  motor: MotorState;
  finder: FinderState;
  recorder: RecorderState;
}

/** How many busy frames go by between two probes. */
const TRUST = 16;

/** Starts, stops and winds the tapes to suit the running program, so that nobody has to press the deck's buttons. */
export class DeckController {
  readonly motor: Motor;
  readonly recorder: Recorder;
  readonly finder: Finder;
  speed: LoadSpeed = "instant";
  exactNames: boolean = false;
  playAs: string | undefined;
  #attention: Attention = { trust: 0, heard: false, blind: false, atMenu: false, asked: false, rush: false };
  #sides: Sides | undefined;
  readonly #wiring: Wiring;

  constructor(wiring: Wiring) {
    this.#wiring = wiring;
    this.motor = new Motor(wiring.board);
    this.recorder = new Recorder(wiring, {
      isInstant: () => this.speed === "instant",
      fileSaved: (type) => this.finder.fileSaved(type),
    });
    this.finder = new Finder(this.motor, this.recorder, (text) => wiring.emit("note", text));
    const { board, tapeRoutines: routines } = wiring;
    if (routines) wiring.trap(board.romLocation(routines.rom, routines.loadWaiting), () => this.#serveRom(routines));
  }

  get question(): Question | undefined {
    const choices = this.#menu()?.map((choice) => printable(choice.text));
    return choices
      ? { kind: "select", text: "The tape offers a choice.", choices, suggested: 0 }
      : this.finder.question;
  }

  get ended(): boolean {
    const { motor } = this;
    return !motor.running && (!motor.active || motor.active.peekRecord() === "end");
  }

  get listening(): boolean {
    const { board, roms } = this.#wiring;
    if (this.#isInRomLoader() || (this.motor.running && this.motor.quiet === 0)) return true;
    return board.ulaReads >= BUSY_READS && hearsTape(board, roms);
  }

  /** Pulses are playing to a loader, or to a program too busy to look at the keyboard, and nobody wants to wait. */
  get hurried(): boolean {
    const { mode, quiet } = this.motor;
    return this.speed === "instant" && mode === "auto" && (quiet === 0 || this.#wiring.board.ulaReads === 0);
  }

  apply(input: DeckInput): void {
    const { motor, finder } = this;
    if (input.kind === "deck-speed") this.speed = input.speed;
    else if (input.kind === "deck-play-as") this.playAs = input.name;
    else if (input.kind === "deck-play") motor.start("manual");
    else if (input.kind === "deck-stop") motor.stop("held");
    else if (input.kind === "deck-seek") this.windTo(input.block);
    else if (input.kind === "deck-exact-names") {
      this.exactNames = input.exact;
      finder.dropDoubt();
    } else if (input.kind === "deck-answer") {
      const choice = this.#menu()?.[input.choice];
      if (choice) this.windTo(motor.inserted!.block + (choice.by || 1));
      else if (finder.state.doubt) finder.answer(input.choice);
      this.#attention.asked = false;
    } else if (input.kind === "deck-choose") {
      finder.choose(input.file);
      this.#attention.asked = false;
    } else if (input.kind === "deck-insert" || input.kind === "deck-insert-sides") {
      const all = "sides" in input ? input.sides : [];
      this.#sides = all.length > 1 ? { all, current: 0 } : undefined;
      this.#insert("tape" in input ? input.tape : all[0]?.tape);
      finder.choose(undefined);
      this.recorder.fresh = 0;
    } else if (input.tape !== this.recorder.tape) {
      this.recorder.replace(input.tape);
      finder.forget(true);
    }
  }

  windTo(block: number): void {
    const wasManual = this.motor.mode === "manual";
    this.abandon();
    this.#attention.atMenu = false;
    this.motor.inserted?.seek(block);
    if (wasManual) this.motor.start("manual");
  }

  /** Has these blocks loaded at once, ahead of anything on the tapes. */
  rush(blocks: readonly Block[]): void {
    this.motor.setCue(blocks);
    this.#attention.rush = true;
  }

  reset(): void {
    this.abandon();
    this.recorder.reset();
    this.finder.state = { ...this.finder.state, lastFile: undefined };
  }

  /** BASIC has given a report, so whatever LOAD or SAVE was under way is over. */
  commandEnded(): void {
    if (this.motor.mode !== "manual") this.abandon();
    this.recorder.breakOff();
  }

  /** Stops, and forgets what a load that has ended or been broken off was being given. */
  abandon(): void {
    this.motor.windBack();
    this.motor.setCue(undefined);
    this.finder.dropDoubt();
    this.#attention.rush = false;
  }

  endFrame(): void {
    const { motor, recorder } = this;
    recorder.endFrame();
    if (!motor.active && recorder.isBlank) return;
    const attention = this.#attention;
    if (motor.advance()) attention.atMenu = true;
    if (attention.atMenu || this.finder.state.doubt) {
      motor.stop();
      if (attention.asked) return;
      attention.asked = true;
      this.#wiring.emit("question");
      return;
    }
    attention.asked = false;
    const reads = this.#wiring.board.ulaReads;
    const wasBlind = attention.blind;
    attention.blind = reads === 0;
    const isSpent = motor.mode === "stopped" && motor.active?.isSpent && this.#nextSide() === undefined;
    if (motor.mode === "stopped" && (reads < BUSY_READS || (recorder.unplayed === 0 && isSpent))) {
      attention.trust = attention.heard ? 0 : Math.max(0, attention.trust - 1);
      return;
    }
    const inRom = this.#isInRomLoader();
    // A loader that is passing over a block listens for only a moment between its waits, too briefly to probe.
    const isSkipping = wasBlind && reads > 0 && motor.isSounding && !this.#wiring.board.cpu.iff1;
    const isHeard = inRom || isSkipping || (reads >= BUSY_READS && this.#hearsTape());
    if (isHeard && !inRom && motor.mode === "stopped" && !motor.cue) {
      this.#cueOwnRecording();
      if (!motor.cue && motor.inserted?.isSpent) this.#turnTo(this.#nextSide());
    }
    motor.steer(isHeard, reads > 0);
  }

  capture(): DeckState {
    const { motor, recorder, speed, exactNames, playAs } = this;
    return {
      tape: motor.inserted?.tape,
      sides: this.#sides,
      ownTape: recorder.tape,
      speed,
      exactNames,
      playAs,
      attention: { ...this.#attention },
      motor: motor.capture(),
      finder: this.finder.state,
      recorder: recorder.capture(),
    };
  }

  restore(state: DeckState): void {
    this.#sides = state.sides;
    this.speed = state.speed;
    this.exactNames = state.exactNames;
    this.playAs = state.playAs;
    this.#attention = { ...state.attention };
    this.motor.restore(state.tape, state.motor);
    this.finder.state = state.finder;
    this.recorder.restore(state.ownTape, state.recorder);
  }

  #insert(tape: Tape | undefined): void {
    this.windTo(0);
    this.motor.insert(tape);
    this.finder.forget(false);
  }

  #nextSide(): number | undefined {
    const sides = this.#sides;
    return sides && sides.current + 1 < sides.all.length ? sides.current + 1 : undefined;
  }

  /** Puts another side in, if there is one. */
  #turnTo(current: number | undefined): boolean {
    if (!this.#sides || current === undefined) return false;
    const { name, tape } = this.#sides.all[current]!;
    this.#sides = { ...this.#sides, current };
    this.#insert(tape);
    this.#wiring.emit("note", `The program asked for more, so ${printable(name)} was put in the deck.`);
    this.#wiring.emit("side");
    return true;
  }

  #menu(): readonly { by: number; text: string }[] | undefined {
    const { inserted } = this.motor;
    const block = this.#attention.atMenu ? inserted?.tape.blocks[inserted.block] : undefined;
    return block?.kind === "select" ? block.choices : undefined;
  }

  #isInRomLoader(): boolean {
    const { board, tapeRoutines: routines } = this.#wiring;
    const { pc } = board.cpu;
    return routines !== undefined && pc >= routines.load && pc < routines.end && board.pagedRom(pc) === routines.rom;
  }

  #hearsTape(): boolean {
    const attention = this.#attention;
    if (attention.trust-- > 0) return attention.heard;
    attention.heard = hearsTape(this.#wiring.board, this.#wiring.roms);
    // A probe can fall in a moment when the loader is busy with something else, so a running tape soon asks again.
    attention.trust = attention.heard || !this.motor.running ? TRUST : 0;
    return attention.heard;
  }

  /** A program's own loader is listening: it may be for what its own saver wrote. */
  #cueOwnRecording(): void {
    const { recorder } = this;
    const { blocks } = recorder.tape;
    if (recorder.unplayed > 0) this.motor.setCue(blocks.slice(-recorder.unplayed));
    else if (blocks.length > 0 && !this.motor.inserted) this.motor.setCue(blocks);
    recorder.unplayed = 0;
  }

  #search(request: FileRequest): void {
    const { finder } = this;
    if (finder.findFile(request)) return;
    const side = this.#sides && (request.name === undefined ? this.#nextSide() : sideWithFile(this.#sides, request));
    if (this.#turnTo(side)) this.#search(request);
    else if (!this.exactNames) finder.findStandIn(request, this.playAs);
  }

  #findFile(): void {
    const { board, facts } = this.#wiring;
    const request = fileRequest(board);
    if (!this.motor.cue) this.#search(request);
    const file = this.finder.lastFile;
    if (facts.dialect !== "128" || this.exactNames || request.isVerify) return;
    if (request.type === "characters" && file?.type === "characters" && mendArrayName(board, file.data)) {
      this.#wiring.emit(
        "note",
        `A fault in this ROM loads character arrays as plain strings; "${file.name}" was kept an array.`,
      );
      this.#wiring.emit("bypass");
    }
  }

  /** The ROM's loader is about to look for a pilot tone. */
  #serveRom(routines: TapeRoutines): void {
    const { motor, finder } = this;
    const { board } = this.#wiring;
    const isWaiting = (): boolean => this.#attention.atMenu || finder.state.doubt !== undefined;
    if (isBreaking(board) || motor.mode === "held" || isWaiting()) return;
    motor.windBack();
    if (motor.cue?.peekRecord() === "end") this.abandon();
    const request = blockRequest(board);
    if (isReadingHeader(board, routines)) this.#findFile();
    else if (!motor.cue) {
      finder.findBlock(request);
      if (!motor.cue && motor.inserted?.peekRecord() === "end") this.#turnTo(this.#nextSide());
    }
    const transport = motor.active;
    if (!transport || isWaiting()) return;
    const next = transport.peekRecord();
    if (next === "end") return;
    const record = next === undefined ? undefined : transport.tape.records[next];
    if (!record || !canLoadAtOnce(record, request) || !(this.speed === "instant" || this.#attention.rush)) {
      motor.start("auto");
      return;
    }
    const { spot } = transport;
    motor.stop();
    transport.spot = spot;
    transport.skipRecord();
    loadAtOnce(board, routines, record.data);
    // What follows may be timed from the end of this block, so the tape runs on as it would have.
    const following = transport.peekRecord();
    if (following === undefined || (following !== "end" && !transport.tape.records[following]!.standard)) {
      motor.start("auto");
    }
    this.#wiring.emit("bypass");
  }
}
