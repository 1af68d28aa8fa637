import { JszxError } from "../../src/index.ts";
import type { Task } from "../ui/notices.ts";
import type { Jobs } from "./jobs.ts";
import type { Reply } from "./worker.ts";
import workerAddress from "./worker.ts?chunk";

/** The worker that has nothing to do just now. Keeping one saves starting it, and its core, for every job. */
let idle: Worker | undefined;

function startWorker(): Worker {
  if (new URL(workerAddress, location.href).origin === location.origin)
    return new Worker(workerAddress, { type: "module" });
  // Embedded in another site, a worker has to start from that site's origin, though it may import from ours.
  const starter = new Blob([`import ${JSON.stringify(workerAddress)};`], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(starter), { type: "module" });
}

/** Runs a job off the page's thread. Each job has a worker to itself, so cancelling it is certain and immediate. */
export function inBackground<Job extends keyof Jobs>(
  job: Job,
  request: Parameters<Jobs[Job]>[0],
  task?: Task,
): Promise<Awaited<ReturnType<Jobs[Job]>>> {
  task?.signal.throwIfAborted();
  const worker = idle ?? startWorker();
  idle = undefined;
  const { port1: replies, port2 } = new MessageChannel();
  return new Promise((resolve, reject) => {
    const finish = (reusable: boolean): void => {
      task?.signal.removeEventListener("abort", cancel);
      replies.close();
      if (reusable && !idle) idle = worker;
      else worker.terminate();
    };
    const cancel = (): void => {
      finish(false);
      reject(task?.signal.reason);
    };
    task?.signal.addEventListener("abort", cancel);
    worker.onerror = (): void => {
      finish(false);
      reject(new JszxError("The part of jszx that reads files could not be loaded. Check the connection and reload."));
    };
    replies.onmessage = ({ data }: MessageEvent<Reply>): void => {
      if ("progress" in data) task?.progress(data.progress);
      else if ("error" in data) reject(new JszxError(data.error, { code: data.code }));
      else resolve(data.result as Awaited<ReturnType<Jobs[Job]>>);
      if (!("progress" in data)) finish(true);
    };
    worker.postMessage({ job, request }, [port2]);
  });
}
