/**
 * Native Fuse's frames a second on a 48K snapshot, flat out. It needs Linux and Debian's fuse-emulator-sdl.
 *
 * Fuse has no benchmark flag and a breakpoint slows it, so this reads the ROM's frame counter out of the child's
 * memory: the snapshot must keep that counter going. Asked for more speed than it has, Fuse overflows its timer and
 * crashes after a few seconds. So each run is short, and the speed asked for is raised only when it limits.
 */
import { spawn, spawnSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, readFileSync, readSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { loadRoms } from "../src/basic-rom/index.ts";

const FRAMES = 23_672;
const CHANNELS = 23_734;
const SNA_OFFSET = 27 - 16_384;
const ATTEMPTS = 8;

export const hasFuse: boolean = process.platform === "linux" && spawnSync("which", ["fuse-sdl"]).status === 0;

function read(memory: number, position: bigint, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  if (readSync(memory, bytes, 0, length, position) === 0) throw new Error("Fuse has ended");
  return bytes;
}

/** The frame counter of every copy of the snapshot's RAM in the child. */
function findCounters(pid: number, memory: number, marker: Uint8Array): bigint[] {
  const counters: bigint[] = [];
  for (const [, from, to] of readFileSync(`/proc/${pid}/maps`, "utf8").matchAll(/^(\w+)-(\w+) rw-p/gm)) {
    const [start, end] = [BigInt(`0x${from}`), BigInt(`0x${to}`)];
    if (end - start > 64n << 20n) continue;
    const bytes = read(memory, start, Number(end - start));
    for (let i = bytes.indexOf(marker); i >= 0; i = bytes.indexOf(marker, i + 1)) {
      counters.push(start + BigInt(i - (CHANNELS - FRAMES)));
    }
  }
  return counters;
}

async function rates(memory: number, counters: readonly bigint[], milliseconds: number): Promise<number[]> {
  const sample = (): number[] => counters.map((counter) => read(memory, counter, 3).readUIntLE(0, 3));
  const [before, start] = [sample(), performance.now()];
  await sleep(milliseconds);
  return sample().map((count, i) => ((count - before[i]!) * 1000) / (performance.now() - start));
}

async function measure(sna: Uint8Array, cap: number): Promise<number> {
  const home = mkdtempSync(join(tmpdir(), "fuse-"));
  writeFileSync(join(home, "48.rom"), (await loadRoms("48"))[0]!);
  writeFileSync(join(home, "workload.sna"), sna);
  const flags = `--machine 48 --no-sound --speed ${cap * 2} --rate 50 --graphics-filter normal`.split(" ");
  const fuse = spawn(
    "fuse-sdl",
    [...flags, "--rom-48", join(home, "48.rom"), "--snapshot", join(home, "workload.sna")],
    {
      env: { ...process.env, HOME: home, SDL_VIDEODRIVER: "dummy" },
      stdio: "ignore",
    },
  );
  let memory: number | undefined;
  try {
    await sleep(300);
    memory = openSync(`/proc/${fuse.pid}/mem`, "r");
    let counters = findCounters(fuse.pid!, memory, sna.subarray(CHANNELS + SNA_OFFSET, CHANNELS + SNA_OFFSET + 21));
    // A freed copy may change once. Only the running machine's counter rises every time.
    for (let probe = 0; probe < 3; probe++) {
      const moved = await rates(memory, counters, 30);
      counters = counters.filter((_, i) => moved[i]! > 0);
    }
    if (counters.length === 0) throw new Error("Fuse's frame counter did not move");
    return (await rates(memory, counters, 1000))[0]!;
  } finally {
    fuse.kill("SIGKILL");
    if (memory !== undefined) closeSync(memory);
    rmSync(home, { recursive: true, force: true });
  }
}

export async function fuseFramesPerSecond(sna: Uint8Array): Promise<number> {
  for (let cap = 25_000, failures = 0; ; ) {
    try {
      const rate = await measure(sna, cap);
      if (rate < cap * 0.75) return rate;
      cap *= 2;
    } catch (error) {
      if (++failures === ATTEMPTS) throw error;
    }
  }
}
