import type { Machine } from "../../src/index.ts";
import type { AddOnId } from "../../src/internal.ts";
import type { Player } from "./player.ts";

export const ADD_ON_NAMES: Readonly<Record<AddOnId, string>> = {
  kempston: "Kempston joystick interface",
  mouse: "Kempston mouse",
  printer: "Printer",
  ulaplus: "ULAplus palette",
};

export type AddOnChoice = "auto" | "in" | "out";

const settingOf = (id: AddOnId): string => `addOn.${id}`;

/** How the machine on show has it, which may have come with a saved machine. */
export function addOnChoice({ board }: Machine, id: AddOnId): AddOnChoice {
  const isAttached = board.devices.choices[id];
  return isAttached === undefined ? "auto" : isAttached ? "in" : "out";
}

function apply(machine: Machine, id: AddOnId, choice: AddOnChoice): void {
  if (choice !== addOnChoice(machine, id)) machine.attach(id, choice === "auto" ? choice : choice === "in");
}

/** For the machine on show, and for those that are started later. */
export function chooseAddOn(player: Player, id: AddOnId, choice: AddOnChoice): void {
  player.setSetting(settingOf(id), choice);
  apply(player.machine, id, choice);
}

/** Gives each machine the add-ons that the user has chosen, and the pointer to its mouse whenever it has one. */
export function followAddOns(player: Player): void {
  let mouse: AbortController | undefined;
  const followMouse = (): void => {
    if (player.machine.addOns.includes("mouse") === Boolean(mouse)) return;
    mouse?.abort();
    mouse = mouse ? undefined : new AbortController();
    const signal = mouse?.signal;
    if (!signal) return;
    player.report(async () => {
      const { attachMouse } = await import("../input/mouse.ts");
      if (!signal.aborted) attachMouse(player, signal);
    });
  };
  player.follow((machine) => {
    for (const id of Object.keys(ADD_ON_NAMES) as AddOnId[]) {
      const choice = player.setting<string>(settingOf(id), "auto");
      if (choice === "in" || choice === "out") apply(machine, id, choice);
    }
    followMouse();
    return [machine.on("device", followMouse), machine.on("restore", followMouse)];
  });
}
