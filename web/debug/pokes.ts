import { applyPokes, type Poke, parsePokes } from "../../src/index.ts";
import { parseTrainers } from "../../src/internal.ts";
import type { Host } from "../host.ts";
import { showDialog } from "../ui/dialog.ts";
import { field, pickFile, toggle } from "../ui/fields.ts";
import { count, messageOf } from "../ui/format.ts";
import { button, el } from "../ui/index.ts";
import { entry, setText } from "./view.ts";
import "./debug.css";

function poke(host: Host, pokes: readonly Poke[]): void {
  applyPokes(host.spectrum.machine, pokes);
  host.redraw();
  host.notify(`Made ${count(pokes.length, "POKE")}.`);
}

/** Asks which of a POK file's trainers to apply. Throws if the file cannot be read. */
export function offerPok(host: Host, text: string, name: string): void {
  const trainers = parseTrainers(text);
  const rows = trainers.map(({ name, pokes }) => {
    const chosen = toggle(trainers.length === 1, () => {});
    const asks = pokes.some(({ value }) => value === undefined);
    const answer = el("input", { type: "number", min: 0, max: 255, class: "answer" });
    const element = el(
      "div",
      {},
      field(name, count(pokes.length, "POKE"), chosen),
      asks && field(`Value for ${name}`, "From 0 to 255", answer),
    );
    const wanted = (): Poke[] => pokes.map((each) => ({ ...each, value: each.value ?? answer.valueAsNumber }));
    return { element, pokes: (): Poke[] => (chosen.checked ? wanted() : []) };
  });
  const problem = el("p", { class: "problem", role: "alert" });
  const apply = (): void => {
    const pokes = rows.flatMap((row) => row.pokes());
    try {
      if (pokes.length > 0) poke(host, pokes);
      dialog.close();
    } catch (error) {
      setText(problem, messageOf(error));
    }
  };
  const dialog = showDialog(
    document.body,
    `POKEs from ${name}`,
    el("p", { class: "muted" }, "They change the program that is running now, so let it load first."),
    ...rows.map((row) => row.element),
    problem,
    button({ label: "Apply", kind: "primary", onclick: apply }),
  );
}

export function pokeForm(host: Host): HTMLElement {
  const open = (): void => pickFile((file) => host.open(file, file.name));
  return el(
    "div",
    { class: "row paging" },
    entry({ label: "POKEs", hint: "23609,50: 23624,7", action: "Poke" }, (text) => poke(host, parsePokes(text))),
    button({ label: "POK file", icon: "open", small: true, onclick: open }),
  );
}
