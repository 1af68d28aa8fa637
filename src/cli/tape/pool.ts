import { Worker } from "node:worker_threads";
import { type Job, type JobSettings, type Row, unreadable } from "./check-job.ts";

function startWorker(workerData: JobSettings): Worker {
  if (!import.meta.url.endsWith(".ts"))
    return new Worker(new URL("./check-worker.js", import.meta.url), { workerData });
  // Run from source, a worker has to be taught TypeScript afresh.
  const [loader, entry] = [import.meta.resolve("tsx/esm/api"), new URL("./check-worker.ts", import.meta.url).href];
  const start: string = `import(${JSON.stringify(loader)}).then((tsx) => (tsx.register(), import(${JSON.stringify(entry)})))`;
  return new Worker(start, { eval: true, workerData });
}

/** Threads that check one tape each at a time. They start when there is work for them. */
export class Pool {
  readonly #settings: JobSettings;
  readonly #idle: Worker[] = [];
  readonly #all: Set<Worker> = new Set();
  readonly #waiting: (() => void)[] = [];
  #free: number;

  constructor(size: number, settings: JobSettings) {
    this.#free = size;
    this.#settings = settings;
  }

  async run(job: Job): Promise<Row[]> {
    if (this.#free > 0) this.#free--;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    const worker: Worker = this.#idle.pop() ?? startWorker(this.#settings);
    this.#all.add(worker);
    try {
      const rows: Row[] = await new Promise((resolve, reject) => {
        worker.removeAllListeners("error").removeAllListeners("exit").once("error", reject).once("exit", reject);
        worker.once("message", resolve).postMessage(job);
      });
      this.#idle.push(worker);
      return rows;
    } catch (error) {
      // The thread is gone, perhaps for want of memory. The next job gets a new one.
      return [unreadable(job.path, error)];
    } finally {
      const next: (() => void) | undefined = this.#waiting.shift();
      if (next) next();
      else this.#free++;
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#all].map((worker) => worker.terminate()));
  }
}
