import type { Machine } from "../../src/index.ts";
import type { AddOnId } from "../../src/internal.ts";
import type { Page } from "../app/page.ts";
import { joystickFields, keyboardFields } from "../input/fields.ts";
import { ADD_ON_NAMES, type AddOnChoice, addOnChoice, chooseAddOn } from "../player/add-ons.ts";
import type { Player } from "../player/player.ts";
import { field, menu, pickFile, toggle } from "../ui/fields.ts";
import { button, el } from "../ui/index.ts";
import { section } from "./section.ts";

const THEMES = [
  ["system", "As the system"],
  ["light", "Light"],
  ["dark", "Dark"],
] as const;

export function fillSettings(page: Page, dialog: HTMLDialogElement): void {
  if (!dialog.open) return;
  const { player } = page;
  const option = (key: string, label: string, hint?: string, usual: boolean = false): HTMLElement =>
    field(
      label,
      hint,
      toggle(player.setting(key, usual), (on) => player.setSetting(key, on)),
    );
  const open = new AbortController();
  dialog.querySelector(".dialog-body")!.append(
    section(
      "Picture",
      field(
        "Theme",
        undefined,
        menu(THEMES, player.setting("theme", "system"), (theme) => player.setSetting("theme", theme)),
      ),
      option("wholePixels", "Whole pixels only", "Every pixel the same size, though the picture may be smaller."),
      option("crt", "CRT look", "Scan lines and a soft glow, as on a television of the day."),
      option("calm", "Calm picture", "No FLASH and no loading stripes.", player.display.calm),
    ),
    section("Keys and joystick", ...keyboardFields(player), ...joystickFields(player)),
    section(
      "Tape",
      option("realSpeedLoading", "Load at real speed", "With the stripes, the noise and the wait."),
      option(
        "exactNames",
        "Exact file names",
        "Never play a file under another name. HANGMAN then waits for ever, as it really did.",
      ),
    ),
    el(
      "details",
      { class: "section" },
      el("summary", {}, "Hardware"),
      ...addOnFields(player, open.signal),
      ownRom(page, () => dialog.close()),
      option("issue2", "Issue 2 board", "A few early games need one. Applies from the next reset."),
      option("lateTiming", "Late ULA timing", "As on a warm machine. Applies from the next reset."),
    ),
  );
  dialog.addEventListener("close", () => open.abort());
}

const ADD_ON_CHOICES = [
  ["auto", "Automatic"],
  ["in", "Plugged in"],
  ["out", "Unplugged"],
] as const;

/** Each says whether the machine on show has it at this moment. */
function addOnFields(player: Player, signal: AbortSignal): HTMLElement[] {
  return (Object.keys(ADD_ON_NAMES) as AddOnId[]).map((id) => {
    const now = el("small");
    const update = (): void => {
      const text = describeAddOn(player.machine, id);
      if (now.textContent !== text) now.textContent = text;
    };
    signal.addEventListener("abort", player.on("draw", update));
    const choose = (choice: AddOnChoice): void => {
      chooseAddOn(player, id, choice);
      update();
    };
    update();
    return field(ADD_ON_NAMES[id], now, menu(ADD_ON_CHOICES, addOnChoice(player.machine, id), choose));
  });
}

function describeAddOn(machine: Machine, id: AddOnId): string {
  if (id === "kempston" && machine.model.devices.includes("timex-joystick")) return "This model has one built in.";
  if (machine.addOns.includes(id)) return "Plugged in now.";
  return addOnChoice(machine, id) === "auto" ? "Not plugged in until a program asks for it." : "Not plugged in.";
}

function ownRom(page: Page, close: () => void): HTMLElement {
  const { id, name } = page.player.machine.model;
  const use = (file: File | undefined): void => {
    close();
    page.start(() => page.useRom(id, file));
  };
  const inUse = page.session.ownRoms.has(id);
  const hint = inUse ? `The ${name} is using yours.` : `Replaces the ${name}’s, and resets it.`;
  return el(
    "div",
    { class: "field" },
    el("span", {}, "Your own ROM", el("small", {}, hint)),
    inUse
      ? button({ label: "Use the original", onclick: () => use(undefined) })
      : button({ label: "Choose a ROM", onclick: () => pickFile(use) }),
  );
}
