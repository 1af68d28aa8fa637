import type { Bus } from "../bus.ts";
import { CELL, HEAT, MARK } from "../layout.ts";
import type { CoreMemory } from "../memory.ts";
import { Budget } from "./budget.ts";
import { TranslationCache } from "./cache.ts";
import { emitRegion } from "./emit.ts";
import { Patches } from "./patches.ts";
import { Heats, isCount, type Profile } from "./profile.ts";
import { Planner, type Region } from "./region.ts";
import { structure } from "./structure.ts";
import { type ByteRole, type Source, Surveyor } from "./survey.ts";

/** "eager" translates code before it first runs. "stepwise" does so one instruction at a time, for test suites. */
export type TranslationMode = "off" | "hot" | "eager" | "stepwise";

export function translationMode(translate: boolean | "eager" = true): TranslationMode {
  return translate === "eager" ? "eager" : translate ? "hot" : "off";
}

interface Policy {
  readonly mostNodes: number;
  /** A translation checks the time at least every so many T-states, and the interpreter runs that last stretch. */
  readonly margin: number;
  /** One instruction in so many that are handed back is looked into. */
  readonly handBacks: number;
}

/** V8 gives a function much larger than this a cruder register allocator. */
const MOST_NODES = 500;
const MARGIN = 320;
const POLICIES: Readonly<Record<TranslationMode, Policy>> = {
  off: { mostNodes: 0, margin: 0, handBacks: 0 },
  hot: { mostNodes: MOST_NODES, margin: MARGIN, handBacks: 4096 },
  eager: { mostNodes: 48, margin: 64, handBacks: 4 },
  stepwise: { mostNodes: 1, margin: 0, handBacks: 4 },
};

/** Time is counted in T-states, about this many to a frame. */
const FRAME = 70_000;
/** The counts are first judged after this long, and are never kept for longer than that. */
const PROFILE = { shortest: 150 * FRAME, longest: 16_000 * FRAME };
/** Code in RAM is watched for this long before it is translated, to see which of its bytes get patched. */
const PATCH_WATCH = 50 * FRAME;
const LONGEST_INSTRUCTION = 4;
/** The engine optimises a translation on another thread. The next waits about that long for each instruction. */
const PAUSE_PER_NODE = FRAME;
/** When rewrites are first forgotten. The wait doubles each time. */
const FIRST_FORGETTING = 12_000 * FRAME;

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
  readonly budget: Budget = new Budget();
  private readonly memory: CoreMemory;
  private readonly policy: Policy;
  private readonly heats: Heats;
  private readonly patches: Patches;
  private readonly cache: TranslationCache;
  /** Where a stop has cost a translation. Such stops tend to come and go. */
  private readonly formerStops: Set<number> = new Set();
  /** The hot code that is being translated, a region at a time. */
  private plan: Planner | undefined;
  private made: number = 0;
  private nextWork: number;
  private countingSince: number = 0;
  private nextForgetting: number = FIRST_FORGETTING;

  constructor(
    target: TranslationTarget,
    table: WebAssembly.Table,
    private readonly env: WebAssembly.ModuleImports,
    private readonly mode: TranslationMode,
  ) {
    this.bus = target.bus;
    this.locate = target.locate;
    this.memory = target.memory;
    this.policy = POLICIES[mode];
    this.heats = new Heats(this.memory);
    this.patches = new Patches(this.memory, (location) => this.cache.reliesOn(location));
    this.cache = new TranslationCache(this.bus, this.memory, table, (location) => this.patches.watch(location));
    this.nextWork = mode === "off" ? Number.POSITIVE_INFINITY : PROFILE.shortest;
    this.memory.set(CELL.warmth, mode === "off" ? 0 : 1);
    this.memory.set(CELL.margin, this.policy.margin);
    this.memory.set(CELL.handBacks, this.policy.handBacks);
    this.memory.set(CELL.isEager, mode === "eager" || mode === "stepwise" ? 1 : 0);
  }

  get counts(): TranslationCounts {
    return { made: this.made, kept: this.cache.count, instructions: this.cache.size };
  }

  get hasWork(): boolean {
    return this.budget.now >= this.nextWork;
  }

  /** Takes one step: judges the counts, or translates one region. */
  work(): void {
    const { budget } = this;
    if (budget.now >= this.nextForgetting) {
      this.patches.clear();
      this.formerStops.clear();
      this.nextForgetting = budget.now * 2;
    }
    if (this.plan) this.translateNext(this.plan);
    else this.judgeCounts();
  }

  /** The instruction at this address is about to run for the first time. */
  translateEagerly(address: number): void {
    const { heats } = this.memory;
    const profile: Profile = {
      hottest: [{ address, location: this.locate(address) }],
      runsAt: (location) => (isCount(heats[location]!) ? 1 : 0),
      locate: this.locate,
    };
    const region = new Planner(this, profile, { leastRuns: 1, mostNodes: this.policy.mostNodes }).nextRegion();
    if (!region) return;
    const isCrowded = this.translate({ nodes: region.nodes, entries: [region.nodes[0]!, ...region.entries] });
    // More code than the cache holds would be translated round and round, so the rest must wait until it is hot.
    if (isCrowded && this.mode === "eager") this.memory.set(CELL.isEager, 0);
  }

  /** Translations keep handing back the instruction at this address. Its next translation will take more care. */
  handedBack(address: number): void {
    const location = this.locate(address);
    this.memory.set(CELL.handBacks, this.policy.handBacks);
    const site = new Surveyor(this).siteAt({ address, location }, 0);
    if (site) this.memory.marks[location + site.end - address - 1]! |= MARK.needsCare;
    // While it is an entry it cannot be counted.
    if (site && this.cache.entryAt(location)?.isPlain) this.memory.heats[location] = 0;
  }

  isBarred(location: number): boolean {
    return this.memory.heats[location] === HEAT.stop || this.formerStops.has(location);
  }

  needsCare(location: number): boolean {
    return (this.memory.marks[location]! & MARK.needsCare) !== 0;
  }

  steadyByte(location: number, role: ByteRole): number | undefined {
    return this.patches.steadyByte(location, role);
  }

  valuesOf(location: number): readonly number[] {
    return this.patches.valuesOf(location);
  }

  /** A byte that is marked as translated has been written to. */
  overwritten(location: number): void {
    this.cache.removeUsersOf(location);
    this.patches.count(location);
  }

  /** No translation may run through a stop. */
  makeWayForStop(location: number): void {
    if (this.cache.removeHoldersOf(location)) this.formerStops.add(location);
  }

  /** To be called when memory may have been changed other than through the core. */
  forgetChanged(): void {
    this.cache.removeStale();
  }

  private judgeCounts(): void {
    const { budget, heats } = this;
    const age = budget.now - this.countingSince;
    const leastRuns = budget.leastRuns(age);
    const isStale = age > Math.min(PROFILE.longest, Math.max(budget.now / 3, 4 * PROFILE.shortest));
    this.nextWork = budget.now + Math.max(PROFILE.shortest, age / 2);
    const { hot, places } = budget.canAfford(0) ? heats.totals(leastRuns) : { hot: 0, places: 0 };
    if (budget.repays(places, hot, age) && budget.canAfford(Math.min(places, this.policy.mostNodes))) {
      const profile = heats.profile(leastRuns);
      this.plan = new Planner(this, profile, { leastRuns, mostNodes: this.policy.mostNodes });
      this.nextWork = budget.now + (this.watchForPatches(profile) ? PATCH_WATCH : 0);
    } else if (isStale) this.countAfresh();
  }

  /** Says whether any of the hot code is in RAM. */
  private watchForPatches({ hottest }: Profile): boolean {
    const inRam = hottest.filter(({ location }) => !(this.memory.marks[location]! & MARK.readOnly));
    for (const { location } of inRam) {
      const end = Math.min(location + LONGEST_INSTRUCTION, this.bus.locations);
      for (let at = location; at < end; at++) this.patches.watch(at);
    }
    return inRam.length > 0;
  }

  private translateNext(plan: Planner): void {
    const { budget } = this;
    const region = budget.canAfford(0) ? plan.nextRegion() : undefined;
    if (!region) {
      this.plan = undefined;
      this.countAfresh();
      return;
    }
    this.translate(region);
    budget.spend(region.nodes.length);
    this.nextWork = budget.now + region.nodes.length * PAUSE_PER_NODE;
  }

  private countAfresh(): void {
    const { budget, heats } = this;
    budget.countInterpreted(heats.totals(0).all);
    heats.clear();
    this.patches.stopWatching();
    this.countingSince = budget.now;
    this.nextWork = budget.now + Math.max(PROFILE.shortest, Math.min(budget.now, PROFILE.longest) / 4);
  }

  /** Says whether older translations had to make room. */
  private translate(region: Region): boolean {
    const shape = structure(region, (location) => isCount(this.memory.heats[location]!));
    if (shape.entries.length === 0) return false;
    const module = new WebAssembly.Module(emitRegion(this.bus, shape, this.policy.margin));
    this.made++;
    return this.cache.add(shape, new WebAssembly.Instance(module, { env: this.env }).exports.region!);
  }
}
