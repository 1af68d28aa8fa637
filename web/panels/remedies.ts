import type { Tape } from "../../src/index.ts";
import type { Page } from "../app/page.ts";
import { isLostHeader, labelOf } from "../player/tapes.ts";
import { pickFiles } from "../ui/fields.ts";
import { button, el } from "../ui/index.ts";

const rescue = (): Promise<typeof import("../tape-editor/rescue.ts")> => import("../tape-editor/rescue.ts");

/** The buttons for whatever might mend a tape: the repairs on offer, another take, and salvage. */
export function remedies(page: Page, tape: Tape): HTMLElement | undefined {
  const offers = tape.findings.filter(({ code }) => code === "repair-offered").length;
  const canSalvage =
    tape.findings.some(isLostHeader) ||
    tape.files.some(({ health, type }) => health === "damaged" && (type === "program" || type === "headerless"));
  const canRetake = tape.recording !== undefined && labelOf(tape).source !== undefined;
  const buttons = [
    offers > 0 &&
      button({
        label: offers > 1 ? "Use the repairs" : "Use the repair",
        kind: "primary",
        onclick: () => page.start(async () => (await rescue()).useRepairs(page, tape)),
      }),
    canRetake &&
      button({
        label: "Add another take",
        icon: "plus",
        onclick: () => pickFiles((files) => page.start(async () => (await rescue()).addTakes(page, tape, files))),
      }),
    offers === 0 &&
      canSalvage &&
      button({
        label: "Salvage the BASIC",
        onclick: () => page.start(async () => (await rescue()).salvage(page, tape)),
      }),
  ];
  return buttons.some(Boolean) ? el("div", { class: "row" }, ...buttons) : undefined;
}
