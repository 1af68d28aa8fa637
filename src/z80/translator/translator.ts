import type { Bus } from "../bus.ts";
import { CELL, HEAT, MARK } from "../layout.ts";
import type { CoreMemory } from "../memory.ts";
import { TranslationCache } from "./cache.ts";
import { emitRegion } from "./emit.ts";
import { growRegion } from "./region.ts";
import { type ByteRole, type Source, Surveyor } from "./survey.ts";

/** "eager" translates code before it first runs. "stepwise" does so one instruction at a time, for test suites. */
export type TranslationMode = "off" | "hot" | "eager" | "stepwise";

export function translationMode(translate: boolean | "eager" = true): TranslationMode {
  return translate === "eager" ? "eager" : translate ? "hot" : "off";
}

interface Policy {
  /** After how many interpreted runs an instruction is hot. */
  readonly threshold: number;
  readonly isForced: boolean;
  readonly mostNodes: number;
  readonly margin: number;
}

const POLICIES: Readonly<Record<TranslationMode, Policy>> = {
  off: { threshold: Number.POSITIVE_INFINITY, isForced: false, mostNodes: 0, margin: 0 },
  hot: { threshold: 8192, isForced: false, mostNodes: 250, margin: 256 },
  eager: { threshold: 16, isForced: true, mostNodes: 48, margin: 64 },
  stepwise: { threshold: 1, isForced: true, mostNodes: 1, margin: 0 },
};

// Time here is counted in opcode fetches, about 9,000 to a frame, so that it needs no clock.
/** A short run ends before it could repay the translator's own warming up. */
const FIRST_TRANSLATION = 12_000_000;
/** After each translation the next must wait, for about as long as this one took. */
const PAUSE = { each: 150_000, perInstruction: 4000 };
/** Code that only had to wait its turn asks again sooner. */
const STILL_WARM = (HEAT.hot * 7) / 8;
/** More hot code than the cache holds would be translated round and round, so that must stay a small cost. */
const PAUSES_WHEN_CROWDED = 7;
/** Code that has a translation gets a second way in only if it is interpreted at least this often. */
const SECOND_ENTRY_PERIOD = 5000;
/** When rewrites are first forgiven. The wait doubles each time. */
const FIRST_AMNESTY = 100_000_000;

/** A byte that has been rewritten this often is no longer built in. */
const REWRITES_ALLOWED: Readonly<Record<ByteRole, number>> = { operand: 2, opcode: 3 };
/** A patched byte is watched for this many writes. An opcode that takes no more values than this gets a copy for each. */
const PATCHES = { watched: 32, values: 4 };
/** Entering a translation costs about as much as interpreting this many instructions. */
const FEWEST_NODES = 3;

/** How many translations have ever been made, and how many there are now, with how many instructions. */
export interface TranslationCounts {
  readonly made: number;
  readonly kept: number;
  readonly instructions: number;
}

export interface TranslationTarget {
  readonly bus: Bus;
  readonly memory: CoreMemory;
  locate(address: number): number;
}

/** Decides what is translated and when, and what is forgotten. Nothing that it decides can change emulated state. */
export class Translator implements Source {
  readonly bus: Bus;
  readonly locate: (address: number) => number;
  private readonly memory: CoreMemory;
  private readonly policy: Policy;
  private readonly surveyor: Surveyor = new Surveyor(this);
  private readonly cache: TranslationCache;
  /** By location: the heat that has been taken out of the core's counters, and when that was last done. */
  private readonly pastHeat: Float32Array;
  private readonly cooledAt: Float32Array;
  private readonly rewrites: Map<number, { count: number; values: Set<number> }> = new Map();
  private made: number = 0;
  private now: number = 0;
  private lastFetches: number = 0;
  private nextTranslation: number;
  private nextAmnesty: number = FIRST_AMNESTY;

  constructor(
    target: TranslationTarget,
    table: WebAssembly.Table,
    private readonly env: WebAssembly.ModuleImports,
    mode: TranslationMode,
  ) {
    this.bus = target.bus;
    this.locate = target.locate;
    this.memory = target.memory;
    this.policy = POLICIES[mode];
    this.cache = new TranslationCache(this.memory, table, this.policy.isForced ? HEAT.hot : 0);
    this.nextTranslation = this.policy.isForced ? 0 : FIRST_TRANSLATION;
    this.pastHeat = new Float32Array(this.bus.locations);
    this.cooledAt = new Float32Array(this.bus.locations);
    this.memory.set(CELL.warmth, HEAT.hot / this.policy.threshold);
    this.memory.set(CELL.margin, this.policy.margin);
    if (this.policy.isForced) this.memory.heats.fill(HEAT.hot);
  }

  get counts(): TranslationCounts {
    return { made: this.made, kept: this.cache.count, instructions: this.cache.size };
  }

  /** The instruction at this address has become hot. */
  consider(address: number): void {
    const { policy } = this;
    const location = this.locate(address);
    this.keepTime();
    const isCovered = this.cache.usersOf(location).length > 0;
    const isBusy = this.now - this.cooledAt[location]! < policy.threshold * SECOND_ENTRY_PERIOD;
    const isWanted = !isCovered || isBusy;
    const mustWait = this.now < this.nextTranslation;
    this.cool(location, isWanted && mustWait && this.made > 0 && !policy.isForced ? STILL_WARM : 0);
    if (!isWanted || mustWait) return;

    const nodes = growRegion(this.surveyor, (at) => this.runs(this.locate(at)), address, policy.mostNodes);
    const loops = nodes.some((node) => node.next.has(address));
    if (nodes.length < (policy.isForced || loops ? 1 : FEWEST_NODES)) return;
    const module = new WebAssembly.Module(emitRegion(this.bus, nodes, policy.margin));
    const isCrowded = this.cache.add(nodes, new WebAssembly.Instance(module, { env: this.env }).exports.region!);
    for (const { site } of nodes) this.cool(site.location);
    this.made++;
    const pauses = (policy.isForced ? 0 : 1) + (isCrowded && policy !== POLICIES.stepwise ? PAUSES_WHEN_CROWDED : 0);
    this.nextTranslation = this.now + pauses * (PAUSE.each + PAUSE.perInstruction * nodes.length);
  }

  private runs(location: number): number {
    const heat = this.memory.heats[location]!;
    if (heat === HEAT.stop) return 0;
    return this.policy.isForced ? 1 : this.pastHeat[location]! + (heat === HEAT.entry ? 0 : heat);
  }

  steadyByte(location: number, role: ByteRole): number | undefined {
    return (this.rewrites.get(location)?.count ?? 0) < REWRITES_ALLOWED[role] ? this.memory.bytes[location] : undefined;
  }

  valuesOf(location: number): readonly number[] {
    const values = new Set([this.memory.bytes[location]!, ...this.rewrites.get(location)!.values]);
    return values.size <= PATCHES.values ? [...values] : [];
  }

  /** A byte that is, or lately was, built into a translation has been written to. */
  overwritten(location: number): void {
    const rewrites = this.rewrites.get(location) ?? { count: 0, values: new Set() };
    this.rewrites.set(location, rewrites);
    rewrites.count++;
    if (rewrites.values.size <= PATCHES.values) rewrites.values.add(this.memory.bytes[location]!);
    const users = this.cache.usersOf(location);
    for (const user of users) this.cache.remove(user, user.reliesOn.get(location)!.role === "operand");
    this.memory.mark(location, 1, MARK.translated, rewrites.count < PATCHES.watched);
  }

  /** No translation may run through a stop. It counts as a rewrite, so that one which comes and goes settles down. */
  makeWayForStop(location: number): void {
    if (this.cache.usersOf(location).length > 0) this.overwritten(location);
    this.cache.removeGuessesAt(location);
  }

  /** To be called when memory may have been changed other than through the core. */
  forgetChanged(): void {
    this.cache.removeStale();
  }

  private keepTime(): void {
    const fetches = this.memory.get(CELL.fetches);
    this.now += (fetches - this.lastFetches) >>> 0;
    this.lastFetches = fetches;
    if (this.now < this.nextAmnesty) return;
    this.rewrites.clear();
    this.nextAmnesty = this.now * 2;
  }

  private cool(location: number, to: number = 0): void {
    const heat = this.memory.heats[location]!;
    if (heat >= HEAT.entry) return;
    this.pastHeat[location]! += heat - to;
    if (to === 0) this.cooledAt[location] = this.now;
    this.memory.heats[location] = to;
  }
}
