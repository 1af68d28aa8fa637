import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";

export function installed(program: string): boolean {
  return spawnSync("which", [program]).status === 0;
}

/** The clean signal's amplitude, which leaves room to add louder things without clipping. */
const LEVEL = 0.02;

/** A clean recording by Debian's tape2wav, and worse ones made from it with sox. Each method gives a file's path. */
export class Studio {
  readonly original: string;
  private readonly clean: string;

  constructor(
    private readonly folder: string,
    tape: string,
  ) {
    this.original = join(folder, "original.wav");
    this.clean = join(folder, "clean.wav");
    execFileSync("tape2wav", [tape, this.original]);
    this.sox([this.original, "-b", "16", this.clean, "vol", LEVEL]);
  }

  /** Applies sox effects, and then raises the result to nearly full scale. */
  effects(...effects: (string | number)[]): string {
    return this.make([this.clean], [...effects, "norm", -1]);
  }

  /** Like `effects`, but leaves the level alone, starts from full scale, and can change the sample format. */
  convert(format: (string | number)[], ...effects: (string | number)[]): string {
    return this.make([this.original, "-b", 16, ...format], effects);
  }

  /** Adds sounds from sox's synth, each with a peak that is a multiple of the signal's, and then applies effects. */
  mix(sounds: [synth: string, amplitude: number][], ...effects: (string | number)[]): string {
    const inputs = sounds.flatMap(([synth, amplitude], index) => {
      const sound = join(this.folder, `sound${index}.wav`);
      this.sox([this.clean, sound, "synth", ...synth.split(" ")]);
      return ["-v", amplitude * LEVEL, sound];
    });
    return this.make(["-m", "-v", 1, this.clean, ...inputs], [...effects, "norm", -1]);
  }

  private make(inputs: (string | number)[], effects: (string | number)[]): string {
    const output = join(this.folder, "worn.wav");
    this.sox([...inputs, output, ...effects]);
    return output;
  }

  /** -R makes its noise and dither the same every time. */
  private sox(args: (string | number)[]): void {
    execFileSync("sox", ["-R", "-V1", ...args.map(String)]);
  }
}

export interface Fault {
  readonly name: string;
  readonly unit: string;
  /** The degree that every build must survive. */
  readonly required: number;
  /** From mild to hopeless. */
  readonly degrees: readonly number[];
  make(studio: Studio, degree: number): string;
}

export const FAULTS: readonly Fault[] = [
  {
    name: "white noise",
    unit: "× the signal's peak",
    required: 0.5,
    degrees: [0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.75, 2, 2.5],
    make: (studio, level) => studio.mix([["whitenoise", level]]),
  },
  {
    name: "mains hum at 50 Hz",
    unit: "× the signal's peak",
    required: 2,
    degrees: [0.25, 0.5, 0.75, 1, 2, 4, 8, 16, 24, 32, 48],
    make: (studio, level) => studio.mix([["sine 50", level]]),
  },
  {
    name: "low level, 16 bits",
    unit: "dB",
    required: -36,
    degrees: [-12, -18, -24, -36, -48, -60, -72, -84, -90, -96, -102],
    make: (studio, gain) => studio.convert([], "vol", `${gain}dB`),
  },
  {
    name: "low level, 8 bits",
    unit: "dB",
    required: -36,
    degrees: [-12, -18, -24, -30, -36, -42, -45, -48, -51, -54],
    make: (studio, gain) => studio.convert(["-b", 8], "vol", `${gain}dB`),
  },
  {
    name: "fading once a second",
    unit: "%",
    required: 80,
    degrees: [40, 60, 80, 90, 95, 98, 99, 99.9],
    make: (studio, depth) => studio.effects("tremolo", 1, depth),
  },
  {
    name: "DC offset",
    unit: "× the signal's peak",
    required: 2,
    degrees: [0.25, 0.5, 0.75, 1, 2, 8, 32],
    make: (studio, offset) => studio.effects("dcshift", offset * LEVEL),
  },
  {
    name: "too fast",
    unit: "%",
    required: 8,
    degrees: [4, 8, 12, 16, 20, 25, 30, 40, 60, 100],
    make: (studio, percent) => studio.effects("speed", 1 + percent / 100),
  },
  {
    name: "too slow",
    unit: "%",
    required: 8,
    degrees: [4, 8, 12, 16, 20, 25, 30, 40, 50],
    make: (studio, percent) => studio.effects("speed", 1 - percent / 100),
  },
  {
    name: "low-pass, two poles",
    unit: "Hz",
    required: 2500,
    degrees: [4000, 2500, 2000, 1600, 1300, 1100, 900, 700, 500],
    make: (studio, hz) => studio.effects("lowpass", hz),
  },
  {
    name: "high-pass, two poles",
    unit: "Hz",
    required: 400,
    degrees: [100, 200, 300, 400, 600, 800, 1200, 1600, 2400, 3200, 4800],
    make: (studio, hz) => studio.effects("highpass", hz),
  },
  {
    name: "low sample rate, 8 bits",
    unit: "Hz",
    required: 22_050,
    degrees: [22_050, 16_000, 11_025, 8000, 6000, 5000],
    make: (studio, rate) => studio.convert(["-b", 8, "-r", rate], "vol", 0.7),
  },
  {
    name: "inversion",
    unit: "",
    required: 1,
    degrees: [1],
    make: (studio) => studio.effects("vol", -1),
  },
  {
    name: "one dead channel",
    unit: "the dead one's number",
    required: 1,
    degrees: [2, 1],
    make: (studio, dead) => studio.effects("remix", ...(dead === 1 ? [0, 1] : [1, 0])),
  },
  {
    name: "noise, hum, fading, speed and both filters at once",
    unit: "× a mild mixture",
    required: 1,
    degrees: [0.5, 1, 1.5, 2, 2.5, 3, 4],
    make: (studio, times) =>
      studio.mix(
        [
          ["whitenoise", 0.25 * times],
          ["sine 50", 0.5 * times],
        ],
        ...["tremolo", 1, 20 * times, "speed", 1 + 0.03 * times, "lowpass", 5000 / times, "highpass", 150 * times],
      ),
  },
];
