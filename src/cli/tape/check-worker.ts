import { runJob } from "./check-job.ts";
import { serve } from "./pool.ts";

serve(runJob);
