import type { Node, Region } from "./region.ts";

/** How a node fits into WebAssembly's nested blocks and loops. */
export interface Shape {
  /** Its place in reverse postorder: an edge to an equal or lower rank goes backwards. */
  readonly rank: number;
  dominator: Shape | undefined;
  forwardEdges: number;
  isLoop: boolean;
  /** The nodes that it dominates and that several edges reach, last first. Each follows a block that opens here. */
  readonly joins: Node[];
}

export interface Structure {
  /** Each has a location of its own. */
  readonly entries: readonly Node[];
  /** The dispatch, which has an edge to each entry. */
  readonly root: Shape;
  /** Of the nodes that can be reached. */
  readonly shapes: ReadonlyMap<Node, Shape>;
}

/** A loop that turns this often gets an entry, so that it is soon taken up again after an interrupt. */
const LONG_LOOP = 12;

function reversePostorder(starts: Iterable<Node>): Node[] {
  const order: Node[] = [];
  const seen = new Set<Node>();
  const visit = (node: Node): void => {
    if (seen.has(node)) return;
    seen.add(node);
    for (const next of node.next.values()) visit(next);
    order.push(node);
  };
  for (const start of starts) visit(start);
  return order.reverse();
}

function shapeAt(rank: number): Shape {
  return { rank, dominator: undefined, forwardEdges: 0, isLoop: false, joins: [] };
}

function commonDominator(first: Shape, second: Shape): Shape {
  let a = first;
  let b = second;
  while (a !== b) {
    if (a.rank > b.rank) a = a.dominator!;
    else b = b.dominator!;
  }
  return a;
}

/** Finds loops and joins from the dominator tree. It lists the nodes that should also be entries in `wanted`. */
function analyse(entries: readonly Node[], wanted: Node[]): Structure {
  const order = reversePostorder(entries);
  const root = shapeAt(-1);
  const shapes = new Map<Node, Shape>();
  for (const node of order) shapes.set(node, shapeAt(shapes.size));
  for (const entry of entries) Object.assign(shapes.get(entry)!, { dominator: root, forwardEdges: 2 });

  for (const node of order) {
    const shape = shapes.get(node)!;
    if (shape.forwardEdges > 1) shape.dominator!.joins.unshift(node);
    node.next.forEach((next, address) => {
      const target = shapes.get(next)!;
      if (target.rank > shape.rank) {
        target.dominator = commonDominator(target.dominator ?? shape, shape);
        // A branch to the very next instruction gets there twice.
        const paths = node.site.paths.filter((path) => (path.next ?? node.returnTo) === address);
        target.forwardEdges += Math.max(paths.length, 1);
        return;
      }
      // An edge into the middle of a loop cannot be nested, so taking it is a dispatch.
      const isNested = commonDominator(target, shape) === target;
      target.isLoop ||= isNested;
      if (!isNested || next.runs >= LONG_LOOP * (order[target.dominator!.rank]?.runs ?? 0)) wanted.push(next);
    });
  }
  return { entries, root, shapes };
}

/** `isFree` says whether a location may be given an entry. */
export function structure({ nodes, entries }: Region, isFree: (location: number) => boolean): Structure {
  const chosen = new Map<number, Node>();
  const choose = (node: Node): boolean => {
    const { location, variant } = node.site;
    if (variant > 0 || chosen.has(location) || !isFree(location)) return false;
    chosen.set(location, node);
    return true;
  };
  entries.forEach(choose);
  for (;;) {
    const wanted: Node[] = [];
    const result = analyse([...chosen.values()], wanted);
    // A loop that was running all along has no way in that the counts can show.
    if (wanted.filter(choose).length === 0 && !nodes.some((node) => !result.shapes.has(node) && choose(node))) {
      return result;
    }
  }
}
