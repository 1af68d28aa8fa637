import type { Bus } from "../bus.ts";
import { CELL, HEAT, MARK } from "../layout.ts";
import type { CoreMemory } from "../memory.ts";
import { Budget } from "./budget.ts";
import { fits, type Translation, TranslationCache, translationOf } from "./cache.ts";
import { emitRegion } from "./emit.ts";
import { Patches } from "./patches.ts";
import { Heats, isCount, type Profile } from "./profile.ts";
import { Planner, type Region } from "./region.ts";
import { structure } from "./structure.ts";
import { type Source, Surveyor } from "./survey.ts";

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
/** The counts are judged when they are this old, and then each time that their age doubles, until they start again. */
const PROFILE = { shortest: 150 * FRAME, longest: 1200 * FRAME };
/** Code in RAM is watched for this long before it is translated, to see which of its bytes get patched. */
const PATCH_WATCH = 50 * FRAME;
const LONGEST_INSTRUCTION = 4;
/** The engine optimises a translation on another thread. The next waits about that long for each instruction. */
const PAUSE_PER_NODE = FRAME;
/** So many overwritten translations are kept in case their code comes back, each for so many returns. */
const SET_ASIDE = { most: 16, returns: 2 };
/** A translation that lasts this long earns another return. */
const LONG_LIFE = 2000 * FRAME;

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
  private setAside: Translation[] = [];
  /** For each translation, when it was last put to use, and how often it has come back after a short life. */
  private readonly lives: WeakMap<Translation, { began: number; short: number }> = new WeakMap();
  /** The hot code that is being translated, and the region of it that is next. */
  private plan: { readonly planner: Planner; next?: Region } | undefined;
  private made: number = 0;
  private nextWork: number;
  private countingSince: number = 0;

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

  /** Takes one short step: judges the counts, plans a region, or translates that. */
  work(): void {
    const { plan, budget } = this;
    if (!plan) this.judgeCounts();
    else if (plan.next) {
      const { length } = plan.next.nodes;
      if (this.isCurrent(plan.next)) this.translate(plan.next);
      plan.next = undefined;
      budget.spend(length);
      this.nextWork = budget.now + length * PAUSE_PER_NODE;
    } else {
      plan.next = budget.canAfford(0) ? plan.planner.nextRegion() : undefined;
      this.nextWork = budget.now + FRAME;
      if (!plan.next) this.countAfresh(true);
    }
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

  steadyByte(location: number): number | undefined {
    // A test suite puts every case at one address, and one that patches itself must not have the rest interpreted.
    return this.mode === "stepwise" || this.patches.isSteady(location) ? this.memory.bytes[location] : undefined;
  }

  valuesOf(location: number): readonly number[] {
    return this.patches.valuesOf(location);
  }

  /** A byte that is marked as translated has been written to. */
  overwritten(location: number, isChanged: boolean): void {
    if (this.patches.written(location, isChanged)) this.putAside(({ reliesOn }) => reliesOn.has(location));
  }

  /** No translation may run through a stop. */
  makeWayForStop(location: number): void {
    if (this.putAside(({ holds }) => holds.has(location))) this.formerStops.add(location);
  }

  /** To be called when memory may have been changed other than through the core. */
  forgetChanged(): void {
    this.putAside((translation) => !fits(translation, this.memory.bytes));
  }

  /** Says whether any translation passed the test. */
  private putAside(test: (translation: Translation) => boolean): boolean {
    const removed = this.cache.remove(test);
    if (removed.length === 0) return false;
    for (const translation of removed) {
      const life = this.lives.get(translation)!;
      life.short = this.budget.now - life.began < LONG_LIFE ? life.short + 1 : 0;
      if (life.short <= SET_ASIDE.returns) this.setAside.push(translation);
    }
    this.setAside = this.setAside.slice(-SET_ASIDE.most);
    // What they covered may be hotter than anything that is planned.
    if (this.mode === "hot") this.countAfresh(false);
    return true;
  }

  /** Says whether any of those that were put aside fit again. */
  private bringBack(): boolean {
    const { bytes, heats } = this.memory;
    const { length } = this.setAside;
    this.setAside = this.setAside.filter((translation) => {
      const isWanted = translation.entries.some(({ location }) => heats[location]! > 0);
      if (!isWanted || !fits(translation, bytes)) return true;
      if ([...translation.holds].some((location) => heats[location] === HEAT.stop)) return true;
      this.use(translation);
      return false;
    });
    return this.setAside.length < length;
  }

  private judgeCounts(): void {
    const { budget, heats } = this;
    if (this.bringBack()) {
      this.countAfresh(false);
      return;
    }
    const age = budget.now - this.countingSince;
    const leastRuns = budget.leastRuns(age);
    const { hot, places } = budget.mayRepay ? heats.totals(leastRuns) : { hot: 0, places: 0 };
    if (budget.repays(places, hot, age) && budget.canAfford(Math.min(places, this.policy.mostNodes))) {
      const profile = heats.profile(leastRuns);
      this.plan = { planner: new Planner(this, profile, { leastRuns, mostNodes: this.policy.mostNodes }) };
      this.nextWork = budget.now + (this.watchForPatches(profile) ? PATCH_WATCH : 0);
    } else if (age < PROFILE.longest) this.nextWork = budget.now + age;
    else this.countAfresh(true);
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

  private countAfresh(endsWatch: boolean): void {
    const { budget, heats } = this;
    budget.countInterpreted(heats.clear());
    if (endsWatch) this.patches.stopWatching();
    this.plan = undefined;
    this.countingSince = budget.now;
    this.nextWork = budget.now + PROFILE.shortest;
  }

  /** Whether the program has left a region's bytes alone since it was planned, and no stop has come. */
  private isCurrent({ nodes }: Region): boolean {
    return nodes.every(
      ({ site: { location, bytes } }) =>
        !this.isBarred(location) && bytes.every((byte, offset) => this.memory.bytes[location + offset] === byte),
    );
  }

  /** Says whether older translations had to make room. */
  private translate(region: Region): boolean {
    const shape = structure(region, (location) => isCount(this.memory.heats[location]!));
    if (shape.entries.length === 0) return false;
    const module = new WebAssembly.Module(emitRegion(this.bus, shape, this.policy.margin));
    this.made++;
    return this.use(translationOf(shape, new WebAssembly.Instance(module, { env: this.env }).exports.region!));
  }

  private use(translation: Translation): boolean {
    this.lives.set(translation, { began: this.budget.now, short: this.lives.get(translation)?.short ?? 0 });
    return this.cache.add(translation);
  }
}
