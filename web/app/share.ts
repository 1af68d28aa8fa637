import { type Tape, writeTape } from "../../src/index.ts";
import { makeLink, startOf } from "../links/link.ts";
import { labelOf, nameOf, startable } from "../player/tapes.ts";
import type { Session } from "../session/session.ts";
import { showDialog } from "../ui/dialog.ts";
import { count, stem } from "../ui/format.ts";
import { button, el } from "../ui/index.ts";
import { listSetOn } from "./list-tape.ts";

/** Beyond this, some mail and chat programs cut a link short. */
const SAFE_LENGTH = 8000;

/** Shows a link that carries a tape. */
export function share({ session }: { session: Session }, tape: Uint8Array, name: string): Promise<boolean> {
  const link = (): Promise<string> => makeLink(tape, name, { machine: session.wantedModel });
  return showLink(session, link, name, "it");
}

/** Shows a link that carries a tape as the deck has it, and starts the program that is running from it. */
export function shareDeckTape({ session }: { session: Session }, tape: Tape): Promise<boolean> {
  const { showing, running, wantedModel } = session;
  // A later part may need what the part before it set up. Each program of the LIST set stands alone.
  const index = (listSetOn(tape) ? running : showing.program) ?? startable(tape)[0];
  const name = stem(labelOf(tape).name);
  const machine = wantedModel ?? (session.workspace.link && labelOf(tape).choice?.model);
  const start = index === undefined ? {} : startOf(tape, index);
  const link = (): Promise<string> => makeLink(writeTape(tape, "tzx").bytes, name, { ...start, machine });
  return showLink(session, link, name, index === undefined ? "it" : nameOf(tape.files[index]!));
}

function showLink(session: Session, make: () => Promise<string>, name: string, starts: string): Promise<boolean> {
  return session.player.attempt(async () => {
    const link = await make();
    const address = el("input", { readonly: true, value: link, "aria-label": "Link", onfocus: () => address.select() });
    const outcome = el("p", { class: "muted", role: "status" });
    if (link.length > SAFE_LENGTH) {
      outcome.append(`It is ${count(link.length, "character")} long, which some mail and chat programs cut short.`);
    }
    const copy = async (): Promise<void> => {
      address.select();
      const copied = await navigator.clipboard?.writeText(link).then(
        () => true,
        () => false,
      );
      outcome.textContent = copied ? "Copied." : "The browser would not copy it. It is selected, so copy it yourself.";
    };
    showDialog(
      document.body,
      `Send “${name}”`,
      el("p", {}, `The whole tape is inside this link, so nothing is uploaded. Whoever opens it sees ${starts} start.`),
      el("div", { class: "entry" }, address, button({ label: "Copy", icon: "copy", kind: "primary", onclick: copy })),
      outcome,
    );
  });
}
