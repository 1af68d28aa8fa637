// How long a 40 KB program takes to build, with the ROM's check of every line: npx tsx bench/basic.ts
import { builtLibrary } from "./built-library.ts";

const { buildListing, listFile } = await builtLibrary();

const PROGRAM_BYTES = 40 * 1024;
const ROUNDS = 6;

/** Every line differs from round to round, so that no verdict of the ROM's is used twice. */
function listing(round: number, lineCount: number): string {
  const statements = (n: number): string[] => [
    `PRINT AT ${n % 22},${round}; INK 2;"Room ${n} of the castle";score`,
    `IF lives>${round} AND a$<>"" THEN LET score=score+${n}: GO SUB 9000`,
    `FOR i=${round} TO ${n}: LET x(i)=SIN (i*${(n / 37).toFixed(2)}): NEXT i`,
    `DATA ${n},${round},126,255,"sword",BIN 1010`,
    `REM Part ${round}: the way to room ${n}`,
    `LET lives=INT (RND*${n})+${round}: BEEP .05,lives`,
  ];
  return Array.from({ length: lineCount }, (_, n) => `${n + 1} ${statements(n)[n % 6]}`).join("\n");
}

async function timed<T>(work: () => Promise<T>): Promise<{ result: T; ms: number; cpuMs: number }> {
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const { user, system } = process.cpuUsage(cpu);
  return { result, ms: Math.round(performance.now() - start), cpuMs: Math.round((user + system) / 1000) };
}

const LINES = 772;
for (let round = 0; round < ROUNDS; round++) {
  const text = listing(round, LINES);
  const { result, ms, cpuMs } = await timed(() => buildListing(text));
  const { file, problems } = result;
  if (!file || file.data.length < PROGRAM_BYTES)
    throw new Error(problems[0]?.message ?? `Only ${file?.data.length} bytes.`);
  const note = round === 0 ? ", which includes booting the ROM" : "";
  console.log(`Build of ${file.data.length} bytes: ${ms} ms (CPU ${cpuMs} ms)${note}`);
  if (round < ROUNDS - 1) continue;
  console.log(`The same text again, as in the editor: ${(await timed(() => buildListing(text))).ms} ms`);
  console.log(`Listing it: ${(await timed(() => listFile(file))).ms} ms`);
}
