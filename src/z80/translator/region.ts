import { type Path, type Site, type Source, survey } from "./survey.ts";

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

export interface Profile {
  /** How often the instruction at a location has been seen to run; 0 keeps it out of every region. */
  runs(location: number): number;
}

interface Candidate {
  readonly from: Node | undefined;
  readonly address: number;
  readonly calls: Calls | undefined;
  /** The estimated chance that a run of the region gets here. */
  readonly chance: number;
}

const DEEPEST_CALL = 6;
const LEAST_CHANCE = 0.03;

function follow(site: Site, path: Path, calls: Calls | undefined): Omit<Candidate, "from" | "chance"> | undefined {
  if (path.transfer === "return") return calls && { address: calls.returnTo, calls: calls.outer };
  if (path.next === undefined || path.leavesRun) return undefined;
  if (path.transfer !== "call") return { address: path.next, calls };
  const depth = (calls?.depth ?? 0) + 1;
  if (depth > DEEPEST_CALL) return undefined;
  const returnTo = site.end & 0xffff;
  return { address: path.next, calls: { returnTo, outer: calls, depth, key: `${calls?.key ?? ""}/${returnTo}` } };
}

/** Grows a region from an entry, likeliest instruction first, through jumps and calls. The entry comes first. */
export function growRegion(source: Source, profile: Profile, entry: number, mostNodes: number): Node[] {
  const nodes = new Map<string, Node>();
  const sites = new Map<number, Site | undefined>();
  const keyOf = ({ address, calls }: Pick<Candidate, "address" | "calls">): string => `${calls?.key ?? ""}:${address}`;
  const runsAt = (address: number): number => profile.runs(source.locate(address));
  const waiting: Candidate[] = [{ from: undefined, address: entry, calls: undefined, chance: 1 }];

  for (let candidate = waiting.pop(); candidate; candidate = waiting.pop()) {
    const { from, address, calls, chance } = candidate;
    let node = nodes.get(keyOf(candidate));
    if (!node && nodes.size < mostNodes && chance >= LEAST_CHANCE) {
      if (!sites.has(address)) sites.set(address, survey(source, address));
      const site = sites.get(address);
      if (!site) continue;
      node = { site, next: new Map(), returnTo: calls?.returnTo };
      nodes.set(keyOf(candidate), node);

      const ways = site.paths.flatMap((path) => follow(site, path, calls) ?? []);
      // However seldom a loop ends, it does end.
      const isCertain = site.paths.length === 1 || ways.some((way) => nodes.has(keyOf(way)));
      const runs = ways.map((way) => Math.min(runsAt(way.address), runsAt(address)));
      const total = Math.max(runsAt(address), runs[0]! + (runs[1] ?? 0));
      for (const [index, way] of ways.entries()) {
        const share = isCertain ? Math.sign(runs[index]!) : runs[index]! / total;
        waiting.push({ ...way, from: node, chance: chance * share });
      }
      waiting.sort((a, b) => a.chance - b.chance);
    }
    if (node) from?.next.set(address, node);
  }
  return [...nodes.values()];
}
