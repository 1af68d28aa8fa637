import { serve } from "../tape/pool.ts";
import { runLibraryJob } from "./library-job.ts";

serve(runLibraryJob);
