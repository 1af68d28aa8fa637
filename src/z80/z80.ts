import type { Bus, Host } from "./bus.ts";
import { type CoreExports, interpreterFor } from "./generator/interpreter.ts";
import { highByte, Journal, lowPart } from "./journal.ts";
import { CELL, HEAT, JOURNAL, MARK, OUTCOME, SOUND_JOURNAL } from "./layout.ts";
import { copyCpuState, type LiveRegisters, liveRegisters } from "./live-registers.ts";
import { CoreMemory } from "./memory.ts";
import { resetCpuState } from "./state.ts";
import { type TranslationMode, Translator } from "./translator/translator.ts";

/** Why a run ended: the time is up, PC has reached a stop, or a watched byte was written (or `pause` called). */
export type RunEnd = "limit" | "stop" | "watch";

const NOWHERE = -1;

/** A running Z80 on some bus. It runs until a given T-state, and polls nothing on the way. */
export class Z80 {
  readonly memory: CoreMemory;
  readonly cpu: LiveRegisters;
  readonly journal: Journal;
  readonly soundJournal: Journal;
  readonly translator: Translator;
  /** The location of the last watched write. */
  lastWatched: number = NOWHERE;

  private readonly core: CoreExports;
  private readonly stops: Map<number, number> = new Map();
  private readonly watches: Map<number, number> = new Map();
  /** The stop that was last reported, until something is executed. */
  private stoppedAt: number = NOWHERE;
  private isPaused: boolean = false;
  private limit: number = 0;
  private entriesSeen: number = 0;

  constructor(bus: Bus, host: Host, mode: TranslationMode) {
    this.memory = new CoreMemory(bus);
    this.cpu = liveRegisters(this.memory);
    this.journal = new Journal(this.memory, JOURNAL);
    this.soundJournal = new Journal(this.memory, SOUND_JOURNAL);
    const table = new WebAssembly.Table({ element: "anyfunc", initial: 1 });
    const env = {
      memory: this.memory.wasm,
      table,
      input: (port: number, value: number, tstate: number): number => host.input(port, value, tstate) & 0xff,
      output: host.output.bind(host),
      cycle: host.cycle?.bind(host) ?? ((): void => {}),
    };
    const { exports } = new WebAssembly.Instance(interpreterFor(bus), { env });
    this.core = exports as unknown as CoreExports;
    const target = { bus, memory: this.memory, locate: this.core.locate };
    this.translator = new Translator(target, table, { ...exports, memory: env.memory }, mode);
    copyCpuState(resetCpuState(), this.cpu);
  }

  get tstate(): number {
    return this.memory.get(CELL.tstate);
  }

  set tstate(tstate: number) {
    const { memory } = this;
    const was = this.tstate;
    memory.set(CELL.blockedAt, memory.get(CELL.blockedAt) === was ? tstate : -1);
    memory.set(CELL.loadAirAt, memory.get(CELL.loadAirAt) === was ? tstate : -1);
    memory.set(CELL.tstate, tstate);
  }

  /** Opcode fetches so far, modulo 2^32. */
  get fetches(): number {
    return this.memory.get(CELL.fetches) >>> 0;
  }

  locate(address: number): number {
    return this.core.locate(address);
  }

  /** Runs whole instructions until `limit` is reached or passed. After a stop, it goes on from there. */
  run(limit: number): RunEnd {
    const { memory, core, translator } = this;
    this.limit = limit;
    while (!this.isPaused) {
      if (this.tstate >= this.limit) return "limit";
      const isResuming = this.stoppedAt !== NOWHERE && this.stoppedAt === core.locate(memory.get(CELL.pc));
      let outcome: number = OUTCOME.limit;
      this.stoppedAt = NOWHERE;
      memory.set(CELL.limit, this.limit);
      const { tstate } = this;
      const fetches = memory.get(CELL.fetches);
      if (memory.get(CELL.halted)) core.stayHalted();
      else {
        if (isResuming) core.interpret(0);
        else outcome = core.run();
        translator.budget.fetches += (memory.get(CELL.fetches) - fetches) | 0;
      }
      translator.budget.now += this.tstate - tstate;
      this.readAlerts();
      if (outcome > OUTCOME.stop || translator.hasWork) this.serveTranslator(outcome);
      if (outcome === OUTCOME.stop) {
        this.stoppedAt = core.locate(memory.get(CELL.pc));
        return "stop";
      }
    }
    this.isPaused = false;
    return "watch";
  }

  /** Offers /INT, and says whether it was accepted. */
  interrupt(): boolean {
    const { memory } = this;
    if (!memory.get(CELL.iff1) || memory.get(CELL.blockedAt) === this.tstate || this.isPaused) return false;
    this.accept(this.core.interrupt);
    return true;
  }

  nonMaskableInterrupt(): void {
    this.accept(this.core.nonMaskableInterrupt);
  }

  /** From a host call: ends the run once the instruction in progress is done. */
  pause(): void {
    this.isPaused = true;
    this.memory.set(CELL.limit, 0);
  }

  /** From a host call: brings the limit of the run forward. */
  lowerLimit(limit: number): void {
    if (limit >= this.limit) return;
    this.limit = limit;
    this.memory.set(CELL.limit, 0);
  }

  /** Says that the host means to run for so many T-states more, which helps to judge what is worth translating. */
  expect(tstates: number): void {
    this.translator.budget.expect(tstates);
  }

  /** Writes a byte from outside, unless the location is read-only. */
  poke(location: number, byte: number): void {
    const marks = this.memory.marks[location]!;
    if (marks & MARK.readOnly || this.memory.bytes[location] === byte) return;
    this.memory.bytes[location] = byte;
    if (marks & MARK.translated) this.translator.overwritten(location, true);
  }

  /** To be called after memory and registers have been replaced wholesale. */
  startAfresh(): void {
    this.stoppedAt = NOWHERE;
    this.isPaused = false;
    this.translator.forgetChanged();
  }

  /** For a run that is longer than any frame, which is what the journals were sized for. */
  makeJournalRoom(): void {
    if (this.journal.isHalfFull || this.soundJournal.isHalfFull) this.turnJournalPage();
  }

  turnJournalPage(): void {
    this.journal.turnPage();
    this.soundJournal.turnPage();
    this.entriesSeen = 0;
  }

  /** Stops and watches are counted: `change` is 1 to add one and -1 to take one away. */
  changeStop(location: number, change: 1 | -1): void {
    const isSet = recount(this.stops, location, change);
    if (isSet === (this.memory.heats[location] === HEAT.stop)) return;
    this.translator.makeWayForStop(location);
    this.memory.heats[location] = isSet ? HEAT.stop : 0;
  }

  changeWatch(location: number, change: 1 | -1): void {
    const isSet = recount(this.watches, location, change);
    this.memory.mark(location, 1, MARK.watched, isSet);
    this.entriesSeen = this.journal.current.length;
  }

  private serveTranslator(outcome: number): void {
    const { translator, cpu } = this;
    // Earlier writes are already part of what gets translated.
    this.entriesSeen = this.journal.current.length;
    if (outcome === OUTCOME.newCode) translator.translateEagerly(cpu.pc);
    else if (outcome === OUTCOME.handBacks) translator.handedBack(cpu.pc);
    else translator.work();
  }

  private accept(event: () => void): void {
    this.stoppedAt = NOWHERE;
    event();
    this.readAlerts();
  }

  /** Deals with the writes that have landed on translated or watched bytes. */
  private readAlerts(): void {
    const { memory } = this;
    if (!memory.get(CELL.alerted)) return;
    memory.set(CELL.alerted, 0);
    const { words, length } = this.journal.current;
    for (; this.entriesSeen < length; this.entriesSeen++) {
      const at = 2 * this.entriesSeen;
      const location = lowPart(words[at]!);
      const marks = memory.marks[location]!;
      const isChanged = highByte(words[at]!) !== highByte(words[at + 1]!);
      if (marks & MARK.translated) this.translator.overwritten(location, isChanged);
      if (marks & MARK.watched) {
        this.lastWatched = location;
        this.isPaused = true;
      }
    }
    this.makeJournalRoom();
  }
}

function recount(counts: Map<number, number>, key: number, change: number): boolean {
  const count = (counts.get(key) ?? 0) + change;
  if (count > 0) counts.set(key, count);
  else counts.delete(key);
  return count > 0;
}
