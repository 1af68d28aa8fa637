import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { loadRoms } from "../../src/basic-rom/index.ts";

/** Runs Fuse with no window until the debugger's commands end it. `path` gives names in a scratch folder. */
export async function runFuse(path, args, commands) {
  writeFileSync(path("48.rom"), (await loadRoms("48"))[0]);
  const flags = ["--machine", "48", "--rom-48", path("48.rom"), "--no-sound", "--speed", "5000"];
  return spawnSync("fuse-sdl", [...flags, ...args, "--debugger-command", commands.join("\n")], {
    env: { ...process.env, HOME: path(), SDL_VIDEODRIVER: "dummy" },
    encoding: "utf8",
    timeout: 30_000,
  });
}
