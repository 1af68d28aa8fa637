import type { Path, Site, Surveyor } from "./survey.ts";

/** The calls that are open, innermost first. A subroutine is copied for each, so that its RET has a known target. */
interface Calls {
  readonly returnTo: number;
  readonly outer: Calls | undefined;
  readonly depth: number;
  /** The same for the same return addresses. */
  readonly id: number;
}

/** One copy of an instruction in a region. */
export interface Node {
  readonly site: Site;
  /** The nodes that can follow it, by address. Going anywhere else leaves the region. */
  readonly next: Map<number, Node>;
  /** Where a RET here is expected to go. */
  readonly returnTo: number | undefined;
}

/** How often the instruction at an address has been seen to run; 0 keeps it out of every region. */
export type Profile = (address: number) => number;

interface Place {
  readonly address: number;
  readonly calls: Calls | undefined;
  readonly variant: number;
}

interface Candidate extends Place {
  readonly from: Node | undefined;
  /** The estimated chance that a run of the region gets here. */
  readonly chance: number;
}

/** In `Node.next`, the node for the next value of a patched opcode. */
export const WRONG_GUESS = -1;

const DEEPEST_CALL = 6;
const LEAST_CHANCE = 0.004;

const ADDRESSES = 0x1_0000;
const MOST_VARIANTS = 8;

function keyOf({ address, calls, variant }: Place): number {
  return ((calls?.id ?? 0) * MOST_VARIANTS + variant) * ADDRESSES + address;
}

function follow(site: Site, path: Path, calls: Calls | undefined, opened: Map<number, Calls>): Place | undefined {
  if (path.transfer === "return") return calls && { address: calls.returnTo, calls: calls.outer, variant: 0 };
  if (path.next === undefined || path.leavesRun) return undefined;
  if (path.transfer !== "call") return { address: path.next, calls, variant: 0 };
  const depth = (calls?.depth ?? 0) + 1;
  if (depth > DEEPEST_CALL) return undefined;
  const returnTo = site.end & 0xffff;
  const key = keyOf({ address: returnTo, calls, variant: 0 });
  if (!opened.has(key)) opened.set(key, { returnTo, outer: calls, depth, id: opened.size + 1 });
  return { address: path.next, calls: opened.get(key), variant: 0 };
}

/** Keeps the likeliest last. */
function enqueue(waiting: Candidate[], { address, calls, variant }: Place, from: Node, chance: number): void {
  let at = waiting.length;
  for (; at > 0 && waiting[at - 1]!.chance > chance; at--) waiting[at] = waiting[at - 1]!;
  waiting[at] = { from, address, calls, variant, chance };
}

/** Grows a region from an entry, likeliest instruction first, through jumps and calls. The entry comes first. */
export function growRegion(surveyor: Surveyor, runsAt: Profile, entry: number, mostNodes: number): Node[] {
  const nodes = new Map<number, Node>();
  const opened = new Map<number, Calls>();
  const waiting: Candidate[] = [{ from: undefined, address: entry, calls: undefined, variant: 0, chance: 1 }];

  const add = (at: Candidate, site: Site): Node => {
    const node: Node = { site, next: new Map(), returnTo: at.calls?.returnTo };
    nodes.set(keyOf(at), node);
    const ways = site.paths.flatMap((path) => follow(site, path, at.calls, opened) ?? []);
    // However seldom a loop ends, it does end.
    const isCertain = site.paths.length === 1 || ways.some((way) => nodes.has(keyOf(way)));
    const runs = ways.map((way) => Math.min(runsAt(way.address), runsAt(at.address)));
    const total = Math.max(runsAt(at.address), runs[0]! + (runs[1] ?? 0));
    for (const [index, way] of ways.entries()) {
      const share = isCertain ? Math.sign(runs[index]!) : runs[index]! / total;
      enqueue(waiting, way, node, at.chance * share);
    }
    if (site.guess) enqueue(waiting, { ...at, variant: at.variant + 1 }, node, at.chance);
    return node;
  };

  for (let candidate = waiting.pop(); candidate; candidate = waiting.pop()) {
    const { from, address, variant, chance } = candidate;
    let node = nodes.get(keyOf(candidate));
    if (!node && nodes.size < mostNodes && chance >= LEAST_CHANCE) {
      const site = surveyor.siteAt(address, variant);
      // A wrong guess at the entry would leave the region with nothing run, and so for ever.
      if (site && (from || !site.guess)) node = add(candidate, site);
    }
    if (node) from?.next.set(variant > 0 ? WRONG_GUESS : address, node);
  }
  return [...nodes.values()];
}
