import { showDialog } from "../ui/dialog.ts";
import { field } from "../ui/fields.ts";
import { messageOf } from "../ui/format.ts";
import { el } from "../ui/index.ts";

export interface Question {
  readonly label: string;
  readonly hint?: string;
  readonly value?: string;
  readonly maxlength?: number;
}

/**
 * Asks for some texts, and gives what `use` makes of them, or undefined if the dialog is closed. If `use` throws, the
 * dialog stays open and says why.
 */
export function ask<Result>(
  title: string,
  verb: string,
  questions: readonly Question[],
  use: (answers: string[]) => Result,
): Promise<Result | undefined> {
  return new Promise((resolve) => {
    const inputs = questions.map(({ value, maxlength }, i) =>
      el("input", {
        value,
        maxlength,
        autofocus: i === 0,
        autocomplete: "off",
        autocapitalize: "off",
        spellcheck: "false",
      }),
    );
    const problem = el("p", { class: "problem", role: "alert", hidden: true });
    const onsubmit = (event: Event): void => {
      event.preventDefault();
      try {
        resolve(use(inputs.map((input) => input.value)));
        dialog.close();
      } catch (error) {
        problem.textContent = messageOf(error);
        problem.hidden = false;
      }
    };
    const form = el(
      "form",
      { class: "tape-questions", onsubmit },
      ...questions.map(({ label, hint }, i) => field(label, hint, inputs[i]!)),
      problem,
      el("button", { class: "button primary" }, verb),
    );
    const dialog = showDialog(document.body, title, form);
    dialog.addEventListener("close", () => resolve(undefined));
    inputs[0]?.select();
  });
}
