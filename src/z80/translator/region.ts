import type { Path, Site, Surveyor } from "./survey.ts";

/** The calls that are open, innermost first. A subroutine is copied for each, so that its RET has a known target. */
interface Calls {
  readonly returnTo: number;
  readonly outer: Calls | undefined;
  readonly depth: number;
  readonly key: string;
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

function keyOf({ address, calls, variant }: Place): string {
  return `${calls?.key ?? ""}:${address}:${variant}`;
}

function follow(site: Site, path: Path, calls: Calls | undefined): Place | undefined {
  if (path.transfer === "return") return calls && { address: calls.returnTo, calls: calls.outer, variant: 0 };
  if (path.next === undefined || path.leavesRun) return undefined;
  if (path.transfer !== "call") return { address: path.next, calls, variant: 0 };
  const depth = (calls?.depth ?? 0) + 1;
  if (depth > DEEPEST_CALL) return undefined;
  const returnTo = site.end & 0xffff;
  const key = `${calls?.key ?? ""}/${returnTo}`;
  return { address: path.next, calls: { returnTo, outer: calls, depth, key }, variant: 0 };
}

/** Grows a region from an entry, likeliest instruction first, through jumps and calls. The entry comes first. */
export function growRegion(surveyor: Surveyor, runsAt: Profile, entry: number, mostNodes: number): Node[] {
  const nodes = new Map<string, Node>();
  const waiting: Candidate[] = [{ from: undefined, address: entry, calls: undefined, variant: 0, chance: 1 }];

  const add = (at: Candidate, site: Site): Node => {
    const node: Node = { site, next: new Map(), returnTo: at.calls?.returnTo };
    nodes.set(keyOf(at), node);
    const ways = site.paths.flatMap((path) => follow(site, path, at.calls) ?? []);
    // However seldom a loop ends, it does end.
    const isCertain = site.paths.length === 1 || ways.some((way) => nodes.has(keyOf(way)));
    const runs = ways.map((way) => Math.min(runsAt(way.address), runsAt(at.address)));
    const total = Math.max(runsAt(at.address), runs[0]! + (runs[1] ?? 0));
    for (const [index, way] of ways.entries()) {
      const share = isCertain ? Math.sign(runs[index]!) : runs[index]! / total;
      waiting.push({ ...way, from: node, chance: at.chance * share });
    }
    if (site.guess) waiting.push({ ...at, from: node, variant: at.variant + 1 });
    waiting.sort((a, b) => a.chance - b.chance);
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
