import type { Block } from "../blocks.ts";
import { TapeError } from "../error.ts";
import { MAX_BLOCKS } from "../limits.ts";
import { type Route, routeOf } from "../route.ts";
import { grouped } from "../text.ts";
import type { Losses } from "./losses.ts";

/** A tape's route, for a format that has no jumps, loops or calls. */
export function unrolled(blocks: readonly Block[], losses: Losses): Route {
  const route: Route = routeOf(blocks);
  if (route.isTooLong) {
    throw new TapeError(`With its loops written out, the tape passes the limit of ${grouped(MAX_BLOCKS)} blocks.`, {
      code: "limit",
    });
  }
  for (const index of new Set(route.played))
    if (blocks[index]!.kind === "select") losses.add("a choice of where to go on", index);
  if (route.endlessAt !== undefined) losses.add("an endless loop, which is cut short", route.endlessAt);
  for (const index of route.unreached) if ("data" in blocks[index]!) losses.add("a block that is never played", index);
  return route;
}

/** The indexes of a tape's blocks in the order that they play. */
export function playOrder(blocks: readonly Block[], losses: Losses): readonly number[] {
  return unrolled(blocks, losses).played;
}
