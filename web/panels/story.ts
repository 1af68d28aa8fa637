import { isReconstruction } from "../../src/internal.ts";
import { listSetOn } from "../app/list-tape.ts";
import type { Page } from "../app/page.ts";
import { button, el } from "../ui/index.ts";
import { refill, section } from "./section.ts";

/** Where the LIST tape comes from and how it is used, shown while it is in the deck. */
export function createStory(page: Page): HTMLElement {
  const story = el("div");
  const name = (text: string): HTMLElement => el("b", { class: "file-name" }, text);
  const update = (): void => {
    const { tape } = page.session;
    const set = listSetOn(tape);
    refill(
      story,
      tape &&
        set &&
        section(
          "A club tape",
          el(
            "p",
            {},
            "The Long Island Sinclair Timex user group kept its members’ programs in a library of cassettes. ",
            "This is the Hangman from side B of tape 3.5. ",
            ...[name("INSTRUCT"), " explains it, ", name("HANGDATA"), " saves a list of words, and "],
            ...[name("HANGMAN"), " plays them. One list, ", name("fruit"), ", is ready to play."],
          ),
          tape.files.some(isReconstruction) &&
            el(
              "p",
              { class: "muted" },
              "HANGMAN is exactly as it was written. Only descriptions of INSTRUCT and HANGDATA survive, so those are ",
              "reconstructions, and fruit is rebuilt from its five known words, misspellings and all.",
            ),
          button({ label: "Make your own word list", icon: "plus", onclick: () => page.run(tape, set.hangdata) }),
        ),
    );
  };
  page.session.on("change", update);
  update();
  return story;
}
