import type { Printout } from "../../src/internal.ts";
import type { Session } from "../session/session.ts";
import { isBlank } from "./blank.ts";

/**
 * Loads the paper's code when a machine first has a printout. That code gives the roll to `place`.
 * Gives the function that loads it sooner, for paper that was kept.
 */
export function watchForPrinting(session: Session, place: (roll: HTMLElement) => void): () => Promise<unknown> {
  const { player } = session;
  /** What was printed by machines that went before the code came. */
  const earlier: Printout[] = [];
  let loading: Promise<boolean> | undefined;
  const load = (): Promise<boolean> => {
    loading ??= player.report(async () => {
      const { keepPaper } = await import("./keep-paper.ts");
      stop();
      keepPaper(session, earlier, place);
    });
    return loading;
  };
  const look = (): unknown => loading ?? (isBlank(player.machine.printout) || load());
  player.follow((machine) => {
    look();
    return [machine.on("device", look)];
  });
  const stop = session.on("leaving", (forWhat) => {
    const { printout } = player.machine;
    if (forWhat === "workspace") earlier.length = 0;
    else if (forWhat === "program" && !isBlank(printout)) earlier.push(printout);
  });
  return load;
}
