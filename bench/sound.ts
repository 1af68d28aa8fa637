/** The processor time that one frame of sound takes at 48 kHz: `npx tsx bench/sound.ts`. */
import { type FrameEvents, frameTStates, MODELS, SoundRenderer } from "../src/ula/index.ts";

type Write = readonly [device: "fe" | "ay", register: number, value: number, tstate: number];

const model = MODELS["128"];
const FRAMES = 4000;

function beeper(every: number): Write[] {
  const count = 2 * Math.floor(frameTStates(model) / every / 2);
  return Array.from({ length: count }, (_, i) => ["fe", 0, i & 1 ? 0 : 0x10, i * every]);
}

/** As a music player writes them: every register, at the start of each frame. */
function ay(...registers: number[]): Write[] {
  return registers.map((value, register) => ["ay", register, value, 40 * register]);
}

const SOUNDS: Record<string, readonly Write[]> = {
  silence: [],
  "BEEP at middle C": beeper(6700),
  "beeper music, an edge every 100 T-states": beeper(100),
  "AY, three tones": ay(200, 0, 160, 0, 133, 0, 0, 0x38, 15, 13, 12),
  "AY, three tones and the fastest noise": ay(200, 0, 160, 0, 133, 0, 1, 0x30, 15, 13, 12),
};

console.log("| Sound | µs a frame |\n|-|-|");
for (const [name, writes] of Object.entries(SOUNDS)) {
  const renderer = new SoundRenderer(model, 48_000);
  const events: FrameEvents = {
    ulaWrites: writes.length,
    tape: undefined,
    forEachWrite(visit): void {
      for (const write of writes) visit(write[0], write[1], write[2], write[3]);
    },
  };
  const times = Array.from({ length: 7 }, () => {
    const before = process.cpuUsage();
    for (let frame = 0; frame < FRAMES; frame++) renderer.render(events);
    const { user, system } = process.cpuUsage(before);
    return (user + system) / FRAMES;
  });
  console.log(`| ${name} | ${Math.min(...times).toFixed(1)} |`);
}
