import { parentPort, Worker, workerData } from "node:worker_threads";

function startWorker(entry: URL, settings: unknown): Worker {
  if (!import.meta.url.endsWith(".ts")) return new Worker(new URL(`${entry.href}.cjs`), { workerData: settings });
  // Run from source, a worker has to be taught TypeScript afresh.
  const [loader, source] = [import.meta.resolve("tsx/esm/api"), `${entry.href}.ts`];
  const start: string = `import(${JSON.stringify(loader)}).then((tsx) => (tsx.register(), import(${JSON.stringify(source)})))`;
  return new Worker(start, { eval: true, workerData: settings });
}

/** For a worker's entry module: does each job that its pool sends. */
export function serve<Job, Settings>(work: (job: Job, settings: Settings) => Promise<unknown>): void {
  parentPort?.on("message", async (job: Job): Promise<void> => parentPort?.postMessage(await work(job, workerData)));
}

/** Threads that do one job each at a time. They start when there is work for them. */
export class Pool<Job, Result> {
  readonly #entry: URL;
  readonly #settings: unknown;
  readonly #idle: Worker[] = [];
  readonly #all: Set<Worker> = new Set();
  readonly #waiting: (() => void)[] = [];
  #free: number;

  /** `entry` is the module that calls `serve`, without its extension. The build must make it an entry too. */
  constructor(entry: URL, size: number, settings: unknown) {
    this.#entry = entry;
    this.#free = size;
    this.#settings = settings;
  }

  /** Rejects if the job throws or its thread dies, perhaps for want of memory. The next job then gets a new thread. */
  async run(job: Job): Promise<Result> {
    if (this.#free > 0) this.#free--;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    const worker: Worker = this.#idle.pop() ?? startWorker(this.#entry, this.#settings);
    this.#all.add(worker);
    try {
      const result: Result = await new Promise((resolve, reject) => {
        worker.removeAllListeners("error").removeAllListeners("exit").once("error", reject).once("exit", reject);
        worker.once("message", resolve).postMessage(job);
      });
      this.#idle.push(worker);
      return result;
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
