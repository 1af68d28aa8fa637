import { SYSVAR } from "../../basic-rom/index.ts";
import type { Board, Key } from "../../ula/index.ts";
import { forgetQueue, keyDown, keyUp, updateHeldKeys } from "./held-keys.ts";
import { wouldRegister } from "./key-record.ts";
import { BREAK, DELETE, isSameChord, parseChord } from "./layout.ts";
import { type Cursor, cursorOf, FLAGS, findListener, isEditor, isInOwnCode, type Listener } from "./listener.ts";
import { nextStep, typable } from "./planning.ts";
import { type Poll, PollWatch, type TypistParts } from "./polls.ts";
import { ESCAPE, isIdle, newLull, restingState, type Stroke, type TypingInput, type TypistState } from "./state.ts";
import { afterFrame, beforeBreakTest, beforePoll, beforeScan, newStroke, type Outcome } from "./stroke.ts";

/** How many frames without a key come before each of these. */
const PATIENCE = {
  /** Machine code has seen the keyboard clear for long enough, the ROM's four scans included. */
  ports: 4,
  /** BREAK is pressed though nothing has asked for it. */
  break: 5,
  /** The ROM's record of keys is not clearing, so it is no guide. */
  keyRecord: 20,
  /** The program counts as settled though it has not come back for a key. */
  settled: 50,
  /** An editor that has not come back is no longer hurried. */
  hurry: 100,
  /** A key is left in LAST_K for machine code that cannot be seen waiting. */
  unseen: 100,
  /** A person's keys that nothing has wanted are forgotten, and the watch ends. */
  forget: 250,
} as const;

/**
 * Types on the key matrix as a careful person would: it watches for the program to want a key, presses one, and lets
 * go when it has been taken. It changes nothing in the machine but the keys.
 */
export class Typist {
  private state: TypistState = restingState();
  private down: readonly Key[] = [];
  private taken: number = 0;
  private readonly board: Board;
  private readonly watch: PollWatch;

  constructor(parts: TypistParts) {
    this.board = parts.board;
    this.watch = new PollWatch(parts, () => this.state.tally, {
      poll: (poll) => this.atPoll(poll),
      scan: () => this.atScan(),
      breakTest: () => this.atBreakTest(),
      tape: () => this.atTape(),
      keys: () => this.down,
    });
  }

  /** Every queued key has been let go. */
  get idle(): boolean {
    return isIdle(this.state);
  }

  /** Idle, and the program has come back for another key or has had a second to do so. */
  get settled(): boolean {
    const { lull } = this.state;
    return this.idle && (!lull || lull.waiting || lull.frames >= PATIENCE.settled);
  }

  /** Keys are queueing for an editor, and nobody would want to watch them go in at the machine's own pace. */
  get hurried(): boolean {
    const { editing, plan, queue, lull, stroke } = this.state;
    const hasMore = plan.length > 0 || queue.length > 0 || (stroke?.eraseBefore ?? null) !== null;
    return editing && hasMore && (lull?.frames ?? 0) < PATIENCE.hurry;
  }

  /** The keys that are down. */
  get keys(): readonly Key[] {
    return this.down;
  }

  /** The keys that the last `keys` input put down. */
  get fixedKeys(): readonly Key[] {
    return this.state.raw;
  }

  /** A key is down until its `key-up` input comes. */
  get holding(): boolean {
    return this.state.holds.length > 0;
  }

  /** How many queued keys programs have taken. It only rises, so a change shows that typing is making progress. */
  get keysTaken(): number {
    return this.taken;
  }

  /** One of the ROM's editors, or the 128K's menu, is waiting for a key. */
  get atEditor(): boolean {
    return isEditor(findListener(this.board));
  }

  /** The cursor of the editor that is waiting for a key, if one is. */
  get cursor(): Cursor | undefined {
    return cursorOf(this.board);
  }

  apply(input: TypingInput): void {
    const { state, board } = this;
    const holds = [...state.holds];
    if (input.kind === "type") {
      const what = typable(input.text);
      if (what !== "") state.queue.push({ what, live: false, finger: null });
    } else if (input.kind === "press") state.queue.push({ what: parseChord(input.chord), live: false, finger: null });
    else if (input.kind === "keys") state.raw = [...input.keys];
    else if (input.kind === "key-down") keyDown(state, board, input.id, input.key, input.repeat === true);
    else if (input.kind === "key-up") keyUp(state, input.id);
    else forgetQueue(state);

    if (holds.some((hold) => !state.holds.includes(hold))) state.lull = newLull(false);
    if (!state.lull && (!this.idle || state.holds.length > 0)) {
      state.lull = newLull(input.kind === "key-down");
      state.tally.spoilt = true;
    }
    if (!state.stroke && !this.idle) this.offerTo(findListener(board));
    this.sync();
  }

  /** To be called after every frame. While the tape plays, reads of the keyboard's port are a loader's. */
  tick(tapePlaying: boolean = false): void {
    const { state, board } = this;
    if (!state.lull) return;
    const { scans } = state.tally;
    const readPorts = this.watch.endFrame(tapePlaying);
    const listener = findListener(board);
    if (readPorts || isEditor(listener)) state.readsPorts = readPorts;

    if (state.stroke) this.conclude(afterFrame(state.stroke, board, listener, readPorts));
    else state.lull.frames++;
    updateHeldKeys(state, board);
    if (!state.stroke) this.useLull(listener, readPorts, scans);

    const waited = state.stroke?.reader === "editor" ? 0 : (state.stroke?.age ?? state.lull.frames);
    if (waited >= PATIENCE.forget && state.queue.some((entry) => entry.live)) forgetQueue(state);
    const isDone = state.lull.waiting || state.lull.frames >= PATIENCE.forget;
    if (this.idle && state.holds.length === 0 && isDone) state.lull = null;
    this.sync();
  }

  capture(): TypistState {
    return structuredClone(this.state);
  }

  restore(state: TypistState): void {
    this.state = structuredClone(state);
    this.sync();
  }

  reset(): void {
    this.restore(restingState());
  }

  /** Puts the keys and the traps as the state says. */
  private sync(): void {
    const { holds, stroke, lull, editing } = this.state;
    // A joystick that is wired to keys would spoil a line on its way in.
    const raw = editing && !this.idle ? [] : this.state.raw;
    this.down = [...new Set([...raw, ...holds.flatMap((hold) => hold.keys), ...(stroke?.down ? stroke.keys : [])])];
    this.board.setKeys(this.down);
    if (lull) this.watch.start();
    else this.watch.stop();
  }

  /** With no key on its way, looks at what the last frame showed for a chance to press one. */
  private useLull(listener: Listener | undefined, readPorts: boolean, scans: number): void {
    const { state } = this;
    const lull = state.lull!;
    if (state.tally.spoilt) lull.firstPortRead = null;
    if (readPorts && lull.frames > 0) lull.firstPortRead ??= lull.frames;
    const unseenPatience = state.unseen ? PATIENCE.ports : PATIENCE.unseen;
    if (listener && !(listener === "short-pause" && readPorts)) this.offerTo(listener);
    // Interrupts make one scan a frame. Any more are machine code calling for them in a loop.
    else if (lull.peeksLastKey || scans > 2) this.offerTo("last-key");
    else if (readPorts && lull.frames - (lull.firstPortRead ?? lull.frames) >= PATIENCE.ports) {
      lull.waiting = true;
      this.begin("ports");
    } else if (lull.frames >= PATIENCE.break && this.isBreakNext()) this.begin("break");
    else if (lull.frames - lull.lastStatement >= unseenPatience && scans > 0 && isInOwnCode(this.board)) {
      if (lull.firstPortRead === null && lull.polledAt.length === 0) this.begin("unknown");
    }
  }

  private offerTo(listener: Listener | undefined): void {
    const { state } = this;
    // A script's key is meant for what comes after a delay. A person's is meant to cut it short.
    const mayCutShort = Boolean(state.queue[0]?.finger) && state.lull!.polledAt.length === 0;
    if (!listener || (listener === "short-pause" && !mayCutShort)) return;
    state.lull!.waiting = true;
    this.begin(isEditor(listener) || listener === "prompt" ? "editor" : "last-key", listener);
  }

  private isBreakNext(): boolean {
    const next = this.state.plan[0] ?? this.state.queue[0]?.what;
    return typeof next === "string" ? next[0] === ESCAPE : typeof next === "object" && isSameChord(next, BREAK);
  }

  /** Presses the next chord, if there is one and the reader could tell it from the last. */
  private begin(reader: Stroke["reader"], listener?: Listener): void {
    const { state, board } = this;
    const step = nextStep(state, listener, board);
    if (step === undefined) return;
    state.editing = isEditor(listener);
    const keys = step === "erase" ? DELETE : step;
    const usesRom = reader === "editor" || reader === "last-key" || reader === "unknown";
    if (usesRom && !wouldRegister(board, keys) && state.lull!.frames < PATIENCE.keyRecord) return;
    state.plan.shift();
    state.stroke = { ...newStroke(keys, reader), expectsSilence: state.unseen === "silent" };
    // At the K cursor, the TS2068's DELETE key is a keyword. It deletes only once it has begun to repeat.
    const isK = listener === "command" && !(board.peek(SYSVAR.FLAGS) & FLAGS.lMode);
    if (step === "erase" && isK && board.model.basic === "ts2068")
      state.stroke.eraseBefore = board.peekWord(SYSVAR.K_CUR);
  }

  private conclude(outcome: Outcome): void {
    const { state } = this;
    if (outcome === "going") return;
    const { keys, reader } = state.stroke!;
    state.stroke = null;
    state.lull = newLull(false);
    if (reader !== "unknown" || outcome === "retry") state.unseen = null;
    else state.unseen = outcome === "taken" ? "answers" : "silent";
    if (outcome === "retry") state.plan.unshift(keys);
    else this.taken++;
    if (state.plan.length > 0) return;
    if (state.finger !== null && state.queue.length === 0) {
      state.holds.push({ finger: state.finger, keys, exact: false, felt: true });
    }
    state.finger = null;
  }

  private atPoll(poll: Poll): void {
    const { state } = this;
    if (poll.kind !== "last-key") state.readsPorts = poll.kind === "port";
    if (state.stroke) this.conclude(beforePoll(state.stroke, poll));
    const lull = state.lull!;
    if (!state.stroke && poll.kind !== "release") {
      // A place that comes round again, having found no key, is part of a loop that is waiting for one.
      if (!lull.polledAt.includes(poll.place) && !lull.stale) lull.polledAt.push(poll.place);
      else if (poll.kind === "last-key") lull.peeksLastKey = true;
      else {
        lull.waiting = true;
        this.begin("poll");
        if (state.stroke) beforePoll(state.stroke, poll);
      }
    }
    this.sync();
  }

  private atScan(): void {
    if (!this.state.stroke) return;
    this.conclude(beforeScan(this.state.stroke, this.board));
    this.sync();
  }

  /** The tape routines take SPACE alone for BREAK, so the key that answered "press any key" must be up by now. */
  private atTape(): void {
    const { state } = this;
    if (state.stroke && !isSameChord(state.stroke.keys, BREAK)) {
      this.conclude(state.stroke.reader === "poll" && state.stroke.endsAt === null ? "retry" : "taken");
    }
    state.holds = state.holds.filter(({ exact, keys }) => exact || isSameChord(keys, BREAK));
    this.sync();
  }

  private atBreakTest(): void {
    const { state } = this;
    state.lull!.lastStatement = state.lull!.frames;
    if (!state.stroke && this.isBreakNext()) this.begin("break");
    if (state.stroke?.reader !== "break" && state.stroke?.reader !== "unknown") return;
    this.conclude(beforeBreakTest(state.stroke));
    this.sync();
  }
}
