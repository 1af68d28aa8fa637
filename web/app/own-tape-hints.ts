import type { Tape, TapeFile } from "../../src/index.ts";
import type { Remark } from "../player/caption.ts";
import { nameOf } from "../player/tapes.ts";
import type { Session } from "../session/session.ts";
import type { Database } from "../storage/database.ts";
import { isWordList, listSetOn, wordListTape } from "./list-tape.ts";
import type { OwnTape } from "./own-tape.ts";
import { share } from "./share.ts";

/** As much of the page as a hint needs. */
export interface HintSource {
  readonly session: Session;
  readonly database: Database;
  readonly ownTape: OwnTape;
  run(tape: Tape, program: number, data?: TapeFile): unknown;
}

/** What can be done with a word list that the user saved, while the LIST tape is in the deck. */
export function wordListActions(page: HintSource, saved: Tape): { play(): void; send(): void } | undefined {
  const { tape } = page.session;
  const set = listSetOn(tape);
  const list = saved.files.find(isWordList);
  if (!tape || !set || !list) return undefined;
  return {
    play: () => page.run(tape, set.hangman, list),
    send: () => share(page, wordListTape(tape, saved), `Hangman: ${list.name}`),
  };
}

/** What the caption says of a SAVE. It says "Saved" only of a file that is whole and in the database. */
export function saveHint(page: HintSource): Remark | undefined {
  const saving = { title: "Saving…", text: "The file is not on your own tape until this has finished." };
  if (page.session.player.machine.deck.saving) return saving;
  const saved = page.ownTape.justSaved;
  if (!saved) return undefined;
  const [file] = saved.tape.files;
  const name = file?.header ? nameOf(file) : "What was saved";
  if (!page.ownTape.isStored(saved)) {
    const { trouble } = page.database;
    const text = `${trouble}, so ${name} will be gone when this page closes. Download it from the banner above.`;
    return trouble ? { title: "Not stored.", text, tone: "warning" } : saving;
  }
  if (!file?.header) {
    const text = "It is on your own tape, but LOAD cannot find it: only a program's own loader can read it.";
    return { title: "Saved with no header.", text };
  }
  const actions = wordListActions(page, saved.tape);
  if (!actions) return { title: "Saved.", text: `${name} is on your own tape, and LOAD will find it there.` };
  return {
    title: "Step 2 of 2.",
    text: `Your word list, ${name}, is on your own tape.`,
    actions: [
      { label: "Play it in HANGMAN", run: actions.play },
      { label: "Send it as a link", run: actions.send },
    ],
  };
}
