import { parentPort, workerData } from "node:worker_threads";
import { type Job, type JobSettings, runJob } from "./check-job.ts";

parentPort?.on("message", async (job: Job): Promise<void> => {
  parentPort?.postMessage(await runJob(job, workerData as JobSettings));
});
