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
  /** Resolves when the last call that has been asked for has ended. */
  #lastCall: Promise<void> | undefined;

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

  async call(routine: Place, registers: RegisterValues, options: StepOptions | undefined): Promise<CallResult> {
    const host = this.#host;
    const { timeout: seconds = host.timeout(), signal } = checkStepOptions(options);
    const address = this.addressOf(routine);
    const previous = this.#lastCall;
    let release!: () => void;
    const ended = new Promise<void>((resolve) => {
      release = resolve;
    });
    this.#lastCall = ended;
    try {
      const waiting = previous ?? host.ready({ signal });
      if (waiting) await waiting;
      if (signal?.aborted) throw signal.reason;
      const caller = this.#prepared();
      const failure = (): Error =>
        host.failure(
          explainFailure(host.machine, this.names, caller, seconds),
          caller.fault === "unbalanced" ? "unbalanced-stack" : "no-return",
        );
      let result!: CallResult;
      caller.begin(address, asObject(registers));
      await host.loop.wait({
        seconds,
        signal,
        timedOut: failure,
        until: () => caller.until(),
        isDone(): boolean {
          if (!caller.isOver()) return false;
          if (caller.fault) throw failure();
          result = caller.finish();
          return true;
        },
        end: () => caller.abandon(),
      });
      return result;
    } finally {
      if (this.#lastCall === ended) this.#lastCall = undefined;
      release();
    }
  }

  #prepared(): Caller {
    this.#host.prepare();
    this.#caller ??= new Caller(this.#host.machine, this.names);
    return this.#caller;
  }
}
