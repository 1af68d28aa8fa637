import { messageOf } from "../ui/format.ts";
import { type Jobs, jobs } from "./jobs.ts";
import { explainMissingParts } from "./missing-part.ts";

export type Reply = { progress: number } | { result: unknown } | { error: string; code?: string };

explainMissingParts();

addEventListener("message", async ({ data, ports }: MessageEvent<{ job: keyof Jobs; request: never }>) => {
  const reply = (message: Reply): void => ports[0]!.postMessage(message);
  try {
    reply({ result: await jobs[data.job](data.request, (progress) => reply({ progress })) });
  } catch (error) {
    reply({ error: messageOf(error), code: (error as { code?: string } | undefined)?.code });
  }
});
