import type { Node } from "./region.ts";

/** How a node fits into WebAssembly's nested blocks and loops. */
export interface Shape {
  /** Its place in reverse postorder: an edge to an equal or lower rank goes backwards. */
  readonly rank: number;
  dominator: Node | undefined;
  forwardEdges: number;
  isLoop: boolean;
  /** The nodes that it dominates and that several edges reach, last first. Each follows a block that opens here. */
  readonly joins: Node[];
}

function reversePostorder(entry: Node): Node[] {
  const order: Node[] = [];
  const seen = new Set<Node>();
  const visit = (node: Node): void => {
    if (seen.has(node)) return;
    seen.add(node);
    for (const next of node.next.values()) visit(next);
    order.push(node);
  };
  visit(entry);
  return order.reverse();
}

/**
 * Finds the loops and joins of a region from its dominator tree. An edge into the middle of a loop cannot be
 * nested, so it is cut: taking it leaves the region.
 */
export function structure(entry: Node): ReadonlyMap<Node, Shape> {
  const order = reversePostorder(entry);
  const shapes = new Map<Node, Shape>(
    order.map((node, rank) => [node, { rank, dominator: undefined, forwardEdges: 0, isLoop: false, joins: [] }]),
  );
  const shape = (node: Node): Shape => shapes.get(node)!;
  const commonDominator = (first: Node, second: Node): Node => {
    let [a, b] = [first, second];
    while (a !== b) {
      if (shape(a).rank > shape(b).rank) a = shape(a).dominator!;
      else b = shape(b).dominator!;
    }
    return a;
  };

  for (const node of order) {
    const { rank, dominator, forwardEdges } = shape(node);
    if (forwardEdges > 1) shape(dominator!).joins.unshift(node);
    for (const [address, next] of node.next) {
      const target = shape(next);
      if (target.rank > rank) {
        target.dominator = commonDominator(target.dominator ?? node, node);
        // A branch to the very next instruction gets there twice.
        const paths = node.site.paths.filter((path) => (path.next ?? node.returnTo) === address);
        target.forwardEdges += Math.max(paths.length, 1);
      } else if (commonDominator(next, node) === next) target.isLoop = true;
      else node.next.delete(address);
    }
  }
  return shapes;
}
