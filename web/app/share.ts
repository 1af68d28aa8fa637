import { makeLink } from "../links/link.ts";
import type { Session } from "../session/session.ts";
import { showDialog } from "../ui/dialog.ts";
import { count } from "../ui/format.ts";
import { button, el } from "../ui/index.ts";

/** Beyond this, some mail and chat programs cut a link short. */
const SAFE_LENGTH = 8000;

/** Shows a link that carries a tape. */
export async function share({ session }: { session: Session }, tape: Uint8Array, name: string): Promise<void> {
  await session.player.attempt(async () => {
    const link = await makeLink(tape, name, session.wantedModel);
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
      el("p", {}, "The whole tape is inside this link, so nothing is uploaded. Whoever opens it sees it start."),
      el("div", { class: "entry" }, address, button({ label: "Copy", icon: "copy", kind: "primary", onclick: copy })),
      outcome,
    );
  });
}
