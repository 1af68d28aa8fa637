import type { Session } from "../session/session.ts";
import { Paper } from "./paper.ts";

/** Keeps what is printed. The first time that there is any, the roll is loaded and given to `place`. */
export function attachPrinter(session: Session, place: (roll: HTMLElement) => void): void {
  const paper = new Paper(session);
  const stop = paper.on("change", () => {
    stop();
    session.player.report(async () => (await import("./roll.ts")).mountRoll(session, paper, place));
  });
}
