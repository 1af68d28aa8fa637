import { aboutFile } from "../../src/internal.ts";
import { inBackground } from "../files/background.ts";
import type { NamedContents, ReadRequest } from "../files/jobs.ts";
import { choose } from "../ui/dialog.ts";
import type { Notices } from "../ui/notices.ts";
import { labelSides, labelTape } from "./tapes.ts";

export type Opened = NamedContents & {
  /** It came out of a ZIP that holds more than this. */
  isOneOfSeveral: boolean;
};

/** Finds out what a file holds, off the page's thread. Undefined if the user would not choose from a ZIP. */
export async function readFile(
  notices: Notices,
  request: ReadRequest,
  signal?: AbortSignal,
): Promise<Opened | undefined> {
  const { name } = request;
  const task = notices.task(`Reading ${name}`, signal);
  const contents = await aboutFile(name, () => inBackground("contents", request, task)).finally(() => {
    if (signal?.aborted && task.isShown()) notices.show(`${name} was not opened, because you started something else.`);
    task.end();
  });
  if ("entries" in contents) {
    const choices = contents.entries.map((path) => ({ name: path }));
    const entry = await choose(notices.element.parentElement!, `Which file from ${name}?`, choices, signal);
    return entry === undefined ? undefined : readFile(notices, { ...request, entry }, signal);
  }
  if (contents.kind === "tape") {
    const { tape, model, sides = [] } = contents;
    const choice = model && { model, reason: "that is what the file is for" };
    labelTape(tape, { name: contents.name, source: request, choice });
    if (sides.length > 0) labelSides([tape, ...sides.map((side) => labelTape(side.tape, { name: side.name }))]);
  }
  return { ...contents, isOneOfSeveral: request.entry !== undefined };
}
