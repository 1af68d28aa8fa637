import type { Tape } from "../../src/index.ts";
import { keyAdvice } from "../input/index.ts";
import type { Remark } from "../player/caption.ts";
import { creditedName, nameOf } from "../player/tapes.ts";
import type { Session } from "../session/session.ts";
import { isWordList, listSetOn, partOf, wordListTape } from "./list-tape.ts";
import type { OwnFile, OwnTape } from "./own-tape.ts";
import { share } from "./share.ts";

/** As much of the page as a hint needs. */
interface HintSource {
  readonly session: Session;
  readonly ownTape: OwnTape;
  run(tape: Tape, program: number, playAs?: string): unknown;
}

/** What can be done with a word list on the user's own tape, while the LIST tape is in the deck. */
export function wordListActions(page: HintSource, own: OwnFile): { play(): void; send(): void } | undefined {
  const { tape } = page.session;
  const set = listSetOn(tape);
  const list = own.tape.files.find(isWordList);
  if (!tape || !set || !list) return undefined;
  return {
    play: () => page.run(tape, set.hangman, list.name),
    send: () => share(page, wordListTape(tape, own.tape), `Hangman: ${list.name}`),
  };
}

export function describeMachine({ player, showing }: Session): string {
  return `This is a ${player.machine.model.name}${showing.reason ? `, because ${showing.reason}` : ""}.`;
}

/** What the caption says when nothing is wrong: what is running, and what a newcomer should do next. */
export function hintFor(page: HintSource, note: string): Remark {
  const { tape, showing } = page.session;
  const saved = page.ownTape.justSaved;
  const actions = saved && wordListActions(page, saved);
  const savedName = saved?.tape.files[0] && nameOf(saved.tape.files[0]);
  if (actions) {
    return {
      title: "Step 2 of 2.",
      text: `Your word list, ${savedName}, is on your own tape.`,
      actions: [
        { label: "Play it in HANGMAN", run: actions.play },
        { label: "Send it as a link", run: actions.send },
      ],
    };
  }
  if (savedName) return { title: "Saved.", text: `${savedName} is on your own tape, and LOAD will find it there.` };
  const file = tape?.files[page.session.running ?? -1];
  if (tape && file) {
    const title = `${creditedName(file)}.`;
    return { title, text: partOf(tape, file)?.advice ?? describeMachine(page.session), note };
  }
  const { breakKey, firstCommand } = keyAdvice(page.session.player);
  if (showing.title !== "BASIC")
    return { title: `${showing.title}.`, text: `${breakKey} stops a BASIC program.`, note };
  const choose = tape ? "Choose a program on the cassette" : "Open a tape";
  return { title: "Ready.", text: `${choose}, or ${firstCommand}.`, note };
}
