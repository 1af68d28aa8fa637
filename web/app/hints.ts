import { keyAdvice } from "../input/index.ts";
import type { Remark } from "../player/caption.ts";
import { creditedName } from "../player/tapes.ts";
import type { Session } from "../session/session.ts";
import { partOf } from "./list-tape.ts";
import { type HintSource, saveHint } from "./own-tape-hints.ts";

export function describeMachine({ player, showing }: Session): string {
  return `This is a ${player.machine.model.name}${showing.reason ? `, because ${showing.reason}` : ""}.`;
}

/** What the caption says when nothing is wrong: what is running, and what a newcomer should do next. */
export function hintFor(page: HintSource, note: string): Remark {
  const { tape, showing } = page.session;
  const saved = saveHint(page);
  if (saved) return saved;
  const file = tape?.files[page.session.running ?? -1];
  if (tape && file) {
    const title = `${creditedName(file)}.`;
    const advice = page.session.player.machine.report ? undefined : partOf(tape, file)?.advice;
    return { title, text: advice ?? describeMachine(page.session), note };
  }
  const { breakKey, firstCommand } = keyAdvice(page.session.player);
  if (showing.title !== "BASIC")
    return { title: `${showing.title}.`, text: `${breakKey} stops a BASIC program.`, note };
  const choose = tape ? "Choose a program on the cassette" : "Open a tape";
  return { title: "Ready.", text: `${choose}, or ${firstCommand}.`, note };
}
