import type { Place, Profile } from "./profile.ts";
import { type Path, type Site, type Source, Surveyor } from "./survey.ts";

/** One copy of an instruction in a region. */
export interface Node {
  readonly site: Site;
  /** The nodes that can follow it, by address. Going anywhere else is a dispatch. */
  readonly next: Map<number, Node>;
  /** In a subroutine that has been copied in, where a RET is expected to go. */
  readonly returnTo: number | undefined;
  /** About how often this copy would have been run. */
  readonly runs: number;
}

/** The instructions that become one function. */
export interface Region {
  readonly nodes: readonly Node[];
  /** Those that are reached from outside it, or by a computed jump. */
  readonly entries: readonly Node[];
}

export interface Limits {
  /** An instruction that was run less often than this would not repay its translation. */
  readonly leastRuns: number;
  readonly mostNodes: number;
}

/** In `Node.next`, the node for the next value of a patched opcode. */
export const WRONG_GUESS = -1;

const LARGEST_COPY = 32;
/** Copying a subroutine in saves each call about as much as translating this many instructions does. */
const WORTH_OF_COPY = 4;
/** A copy leaves out what fewer than this share of the subroutine's calls reach. */
const LEAST_SHARE_COPIED = 1 / 32;

/** The region's own code, or one call's copy of a subroutine. A scope has one node for each location. */
interface Scope {
  readonly nodes: Map<number, Node>;
  /** Of the runs of its instructions, the share that are this scope's. */
  readonly share: number;
  readonly call?: { readonly returnTo: Target; readonly leastRuns: number };
}

interface Target extends Place {
  readonly scope: Scope;
}

interface Edge {
  readonly from: Node;
  readonly to: Target;
  readonly runs: number;
}

/** Divides the hot code of a profile into regions, the hottest first. Only small subroutines are ever copied. */
export class Planner {
  /** By location, how many of its runs have been given to nodes. */
  private readonly covered: Map<number, number> = new Map();
  private seeds: number = 0;
  // Of the region that is growing.
  private surveyor!: Surveyor;
  private sizes: Map<number, number> = new Map();
  private nodes: Node[] = [];
  private edges: Edge[] = [];
  private returnPoints: Target[] = [];
  /** The most run last. */
  private waiting: { target: Target; runs: number }[] = [];

  constructor(
    private readonly source: Source,
    private readonly profile: Profile,
    private readonly limits: Limits,
  ) {}

  /** Undefined when no hot code is left. */
  nextRegion(): Region | undefined {
    const scope: Scope = { nodes: new Map(), share: 1 };
    this.surveyor = new Surveyor(this.source);
    this.sizes = new Map();
    [this.nodes, this.edges, this.returnPoints, this.waiting] = [[], [], [], []];
    while (this.nodes.length < this.limits.mostNodes) {
      const place = this.waiting.pop()?.target ?? this.profile.hottest[this.seeds++];
      if (!place) break;
      const runs = this.runsLeft(place);
      if (runs >= this.limits.leastRuns) this.add({ address: place.address, location: place.location, scope }, runs);
    }
    return this.nodes.length > 0 ? { nodes: this.nodes, entries: this.link(scope) } : undefined;
  }

  private runsLeft({ location }: Place): number {
    return this.profile.runsAt(location) - (this.covered.get(location) ?? 0);
  }

  private add(at: Target, runs: number): void {
    const { scope, location } = at;
    this.covered.set(location, (this.covered.get(location) ?? 0) + runs);
    let last: Node | undefined;
    for (let variant = 0; !last || last.site.guess; variant++) {
      const site = this.surveyor.siteAt(at, variant);
      if (!site) return;
      const node: Node = { site, next: new Map(), returnTo: scope.call?.returnTo.address, runs };
      if (last) last.next.set(WRONG_GUESS, node);
      else scope.nodes.set(location, node);
      this.nodes.push(node);
      for (const path of site.paths) this.follow(node, path, scope);
      last = node;
    }
  }

  private follow(from: Node, path: Path, scope: Scope): void {
    const { site } = from;
    const runs = this.runsAlong(from, path, scope);
    let to = path.transfer === "return" ? scope.call?.returnTo : this.target(site, path.next, scope);
    if (to && path.transfer === "call") {
      const returnTo = this.target(site, site.end & 0xffff, scope)!;
      const calls = this.profile.runsAt(to.location);
      if (scope.call || this.isWorthCopying(to, runs)) {
        const call = { returnTo, leastRuns: calls * LEAST_SHARE_COPIED };
        if (calls > 0) to = { ...to, scope: { nodes: new Map(), share: Math.min(1, runs / calls), call } };
      } else this.returnPoints.push(returnTo);
      this.reach(returnTo);
    }
    if (!to) return;
    if (!path.leavesRun) this.edges.push({ from, to, runs });
    this.reach(to);
  }

  /** A copy is made whole at once. The region's own code waits its turn. */
  private reach(target: Target): void {
    const { scope, location } = target;
    const runs = this.profile.runsAt(location);
    if (scope.nodes.has(location)) return;
    if (scope.call) {
      if (runs >= scope.call.leastRuns) this.add(target, runs * scope.share);
      return;
    }
    const { waiting } = this;
    let at = waiting.length;
    for (; at > 0 && waiting[at - 1]!.runs > runs; at--) waiting[at] = waiting[at - 1]!;
    waiting[at] = { target, runs };
  }

  private target(from: Site, address: number | undefined, scope: Scope): Target | undefined {
    return address === undefined ? undefined : { address, location: this.locate(from, address), scope };
  }

  private locate(from: Site, address: number): number {
    const { source } = this;
    if ((from.address ^ address) < source.bus.pageSize) return from.location + address - from.address;
    return this.profile.locate(address) ?? source.locate(address);
  }

  /** Only instructions are counted, so how a branch divides is worked out from the counts on either side. */
  private runsAlong({ site, runs }: Node, path: Path, { share }: Scope): number {
    if (site.paths.length === 1) return runs;
    const runsAt = (address: number): number => share * this.profile.runsAt(this.locate(site, address));
    const [branch] = site.paths;
    const [after, atTarget] = [runsAt(site.end & 0xffff), branch!.next === undefined ? runs : runsAt(branch!.next)];
    const isAfterShared = after > runs || branch!.transfer === "call";
    const taken = Math.min(atTarget, isAfterShared ? runs : runs - after);
    return path === branch ? taken : runs - taken;
  }

  /** A copy saves a dispatch on each return. It costs nothing if the subroutine has no other caller. */
  private isWorthCopying(subroutine: Place, calls: number): boolean {
    const size = this.sizeOf(subroutine);
    const isOnlyCaller = calls > 0 && calls >= this.profile.runsAt(subroutine.location);
    return size <= LARGEST_COPY && (isOnlyCaller || calls * WORTH_OF_COPY >= size * this.limits.leastRuns);
  }

  /** How many nodes a copy would have. Infinite if there can be none, as when it is recursive or has a computed jump. */
  private sizeOf(start: Place): number {
    const known = this.sizes.get(start.location);
    if (known !== undefined) return known;
    this.sizes.set(start.location, Number.POSITIVE_INFINITY);
    const leastRuns = this.profile.runsAt(start.location) * LEAST_SHARE_COPIED;
    const places = new Map<number, number>(leastRuns > 0 ? [[start.address, start.location]] : []);
    let size = 0;
    for (const [address, location] of places) {
      if (this.profile.runsAt(location) < leastRuns) continue;
      const site = this.surveyor.siteAt({ address, location }, 0);
      if (!site || site.guess || ++size > LARGEST_COPY) return Number.POSITIVE_INFINITY;
      for (const { next, transfer } of site.paths) {
        if (transfer === "return") continue;
        if (next === undefined) return Number.POSITIVE_INFINITY;
        if (transfer === "call") size += this.sizeOf({ address: next, location: this.locate(site, next) });
        const goesOn = transfer === "call" ? site.end & 0xffff : next;
        places.set(goesOn, this.locate(site, goesOn));
      }
    }
    this.sizes.set(start.location, size);
    return size;
  }

  /** Joins the nodes up, and gives those that were run more often than the edges into them explain. */
  private link(own: Scope): Node[] {
    const inflows = new Map<Node, number>();
    for (const { from, to, runs } of this.edges) {
      const node = to.scope.nodes.get(to.location);
      if (node?.site.address !== to.address) continue;
      from.next.set(to.address, node);
      inflows.set(node, (inflows.get(node) ?? 0) + runs);
    }
    for (const { location } of this.returnPoints) inflows.delete(own.nodes.get(location)!);
    const slack = this.limits.leastRuns / 8;
    return [...own.nodes.values()].filter((node) => node.runs - (inflows.get(node) ?? 0) > slack + node.runs / 256);
  }
}
