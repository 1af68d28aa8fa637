import { JszxError } from "../../src/index.ts";
import { inBackground } from "../files/background.ts";
import type { Opened, ReadRequest } from "../files/jobs.ts";
import { choose } from "../ui/dialog.ts";
import type { Notices } from "../ui/notices.ts";
import { labelTape } from "./tapes.ts";

/** Finds out what a file holds, off the page's thread. Undefined if the user would not choose from a ZIP. */
export async function readFile(
  notices: Notices,
  request: ReadRequest,
  signal?: AbortSignal,
): Promise<Opened | undefined> {
  const { name } = request;
  const task = notices.task(`Reading ${name}`, signal);
  const nameTheFile = (error: unknown): never => {
    throw error instanceof JszxError && !error.message.includes(name)
      ? new JszxError(`${name}: ${error.message}`)
      : error;
  };
  const reading = await inBackground("read", request, task).catch(nameTheFile).finally(task.end);
  if ("entries" in reading) {
    const choices = reading.entries.map((path) => ({ name: path }));
    const entry = await choose(notices.element.parentElement!, `Which file from ${name}?`, choices, signal);
    return entry === undefined ? undefined : readFile(notices, { ...request, entry }, signal);
  }
  const tape = "tape" in reading ? reading.tape : "state" in reading && reading.state.deck.tape;
  if (tape) labelTape(tape, { name: reading.name, source: request });
  return reading;
}
