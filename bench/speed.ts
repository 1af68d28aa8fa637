// Usage: npm run bench [-- [--only start,short,long,warm] [--folder DIR] [WORKLOAD…]]
// DIR holds your own games, demos and RZX files. With ZEXDOC set to the path of zexdoc.com, that is timed too.
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { tuneEngine } from "../src/cli/engine.ts";
import { printLongRuns, printShortRuns, printStartUp, snapshotFiles } from "./cold.ts";
import { hasFuse } from "./fuse.ts";
import { printWarmRuns } from "./warm.ts";
import { workloads } from "./workloads.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: "string", default: "start,short,long,warm" }, folder: { type: "string" } },
});
const { only, folder } = values;
const isWanted = (name: string): boolean => positionals.length === 0 || positionals.includes(name);

tuneEngine();
const wanted = (await workloads()).filter(({ name }) => isWanted(name));
const own: string[] = folder ? readdirSync(folder).map((name) => join(folder, name)) : [];
if (!hasFuse) console.error("Fuse is left out: it needs Linux and Debian's fuse-emulator-sdl.");
console.log(`${cpus()[0]?.model}, ${cpus().length} cores, Node ${process.version}.`);
if (only.includes("start")) printStartUp();
if (only.includes("short")) printShortRuns([...snapshotFiles(wanted), ...own]);
if (only.includes("long") && hasFuse) await printLongRuns(wanted);
if (only.includes("warm")) await printWarmRuns(wanted, isWanted("zexdoc") ? process.env.ZEXDOC : undefined);
