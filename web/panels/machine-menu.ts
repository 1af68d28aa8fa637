import { MODEL_IDS, MODELS } from "../../src/index.ts";
import { describeMachine } from "../app/hints.ts";
import type { Page } from "../app/page.ts";
import { menu } from "../ui/fields.ts";
import { el } from "../ui/index.ts";
import { section } from "./section.ts";

const AUTOMATIC = "automatic";

/** Which machine is running and why, and the way to ask for another. */
export function createMachineMenu(page: Page): HTMLElement {
  const { session, launcher, player } = page;
  const choices = [
    [AUTOMATIC, "Chosen from the tape"] as const,
    ...MODEL_IDS.map((id) => [id, MODELS[id].name] as const),
  ];
  const select = menu(choices, AUTOMATIC, async (value) => {
    await player.attempt(() => launcher.changeModel(value === AUTOMATIC ? undefined : value));
    update();
  });
  select.ariaLabel = "Machine";
  const reason = el("p", { class: "muted" });
  const update = (): void => {
    select.value = session.wantedModel ?? AUTOMATIC;
    reason.textContent = describeMachine(session);
  };
  session.on("change", update);
  update();
  return section("Machine", reason, select);
}
