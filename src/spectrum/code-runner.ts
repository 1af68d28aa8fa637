import { checkWhole } from "../arguments.ts";
import { Caller, type CallResult, explainFailure, isRam, Names, type Segment } from "../code/index.ts";
import { JszxError } from "../errors.ts";
import type { Machine, RegisterValues } from "../machine/index.ts";
import { lastAddress } from "../ula/index.ts";
import { checkStepOptions } from "./check-options.ts";
import type { StepLoop, StepOptions } from "./step-loop.ts";

/** An address as a number, or as text: "0x8000", "CLS", "multiply", "table+2". */
export type Place = number | string;

/** What the runner needs of its Spectrum. */
export interface CodeHost {
  readonly machine: Machine;
  readonly loop: StepLoop;
  timeout(): number;
  /** Boots the machine, or loads its program. Undefined if that has been done. */
  ready(options: StepOptions): Promise<void> | undefined;
  /** Called before anything is changed. */
  prepare(): void;
  failure(message: string, code: string): Error;
}

const asObject = (values: RegisterValues): RegisterValues =>
  values instanceof Map ? Object.fromEntries(values) : values;

/** The part of `Spectrum` that loads machine code and calls it. */
export class CodeRunner {
  readonly names: Names;
  readonly #host: CodeHost;
  #caller: Caller | undefined;
  #lastCall: Promise<CallResult> | undefined;
  /** Above 0 while any call is running or waiting for its turn. */
  #unfinished: number = 0;

  constructor(host: CodeHost) {
    this.#host = host;
    this.names = new Names(host.machine.model.id);
  }

  get segments(): readonly Segment[] {
    return this.#caller?.segments ?? [];
  }

  addressOf(place: Place): number {
    return typeof place === "string" ? this.names.parse(place).address : checkWhole("An address", place, 0, 0xffff);
  }

  load(segments: readonly Segment[]): void {
    this.write("The code", segments);
    for (const { address, bytes } of segments) this.#prepared().segments.push({ address, bytes: bytes.slice() });
  }

  /** Writes all of the segments, or throws and writes none. */
  write(what: string, segments: readonly Segment[]): void {
    const { machine } = this.#host;
    this.#host.prepare();
    for (const { address, bytes } of segments) {
      if (isRam(machine, address, bytes.length)) continue;
      const place = `from ${address} to ${address + bytes.length - 1}`;
      const ram = `from 16384 to ${lastAddress(machine.model)}`;
      throw new JszxError(`${what} does not fit: it would be ${place}, and RAM is ${ram}.`);
    }
    for (const { address, bytes } of segments) machine.poke(address, bytes);
  }

  setRegisters(values: RegisterValues): void {
    this.#prepared().suspend();
    this.#host.machine.setRegisters(asObject(values));
  }

  /** Calls take turns. One that need not wait makes a single promise, since a test may make millions of them. */
  call(routine: Place, registers: RegisterValues, options: StepOptions | undefined): Promise<CallResult> {
    try {
      const { timeout: seconds = this.#host.timeout(), signal } = checkStepOptions(options);
      const address = this.addressOf(routine);
      const waiting = this.#unfinished > 0 ? this.#lastCall : this.#host.ready({ signal });
      const start = (): Promise<CallResult> => this.#start(address, asObject(registers), seconds, signal);
      this.#lastCall = waiting ? this.#startAfter(waiting, start) : start();
      return this.#lastCall;
    } catch (error) {
      return Promise.reject(error);
    }
  }

  async #startAfter(waiting: Promise<unknown>, start: () => Promise<CallResult>): Promise<CallResult> {
    // An earlier call's failure is for its own caller to hear of.
    const turn = this.#unfinished++ > 0 ? waiting.catch(() => {}) : waiting;
    try {
      await turn;
      return await start();
    } finally {
      this.#unfinished--;
    }
  }

  #start(
    address: number,
    registers: RegisterValues,
    seconds: number,
    signal: StepOptions["signal"],
  ): Promise<CallResult> {
    const host = this.#host;
    if (signal?.aborted) throw signal.reason;
    const caller = this.#prepared();
    const failure = (): Error =>
      host.failure(
        explainFailure(host.machine, this.names, caller, seconds),
        caller.fault === "unbalanced" ? "unbalanced-stack" : "no-return",
      );
    caller.begin(address, registers);
    this.#unfinished++;
    return host.loop.wait<CallResult>({
      seconds,
      signal,
      timedOut: failure,
      until: () => caller.until(),
      isDone(): boolean {
        if (!caller.isOver()) return false;
        if (caller.fault) throw failure();
        return true;
      },
      result: () => caller.finish(),
      end: (): void => {
        this.#unfinished--;
        caller.abandon();
      },
    });
  }

  #prepared(): Caller {
    this.#host.prepare();
    this.#caller ??= new Caller(this.#host.machine, this.names);
    return this.#caller;
  }
}
