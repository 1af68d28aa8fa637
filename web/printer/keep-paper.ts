import type { Printout } from "../../src/internal.ts";
import type { Session } from "../session/session.ts";
import { Paper } from "./paper.ts";

/** Keeps what is printed, after these earlier sheets. The first time that there is any, the roll is given to `place`. */
export function keepPaper(session: Session, earlier: Printout[], place: (roll: HTMLElement) => void): void {
  const paper = new Paper(session);
  const stop = paper.on("change", () => {
    stop();
    session.player.report(async () => (await import("./roll.ts")).mountRoll(session, paper, place));
  });
  paper.putInFront(earlier);
}
