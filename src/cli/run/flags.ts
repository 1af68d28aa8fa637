/** The flags of `jszx run`. To add some, add a row here, and a file in ../features for what they do. */
import { InvalidArgumentError, Option } from "commander";
import { MODEL_IDS } from "../../index.ts";
import { fileOption, machineOption, repeated, wholeNumber } from "../options.ts";
import type { Feature } from "./run.ts";

export interface FeatureRow {
  readonly options: readonly Option[];
  /** Loads what the flags do, when one of them is given. Without it, each is the `OpenOptions` field of its name. */
  readonly load?: () => Promise<Feature>;
  /** Loads it for every run. */
  readonly always?: boolean;
}

/** The headings of the help, in order. A flag under `step` may repeat, and runs in its place among the others. */
export const GROUP = {
  machine: "Machine:",
  tape: "Tape:",
  code: "Machine code:",
  step: "Steps:",
  output: "Outputs:",
} as const;

const DEFAULT_TIMEOUT = 600;
const LAST_LINE = 16_383;

function flag(group: keyof typeof GROUP, flags: string, description: string): Option {
  return new Option(flags, description).helpGroup(GROUP[group]);
}

function seconds(text: string): number {
  const value = Number(text);
  if (value > 0 && Number.isFinite(value)) return value;
  throw new InvalidArgumentError("Give a number of seconds above 0.");
}

export function featureRows(): FeatureRow[] {
  return [
    {
      options: [
        machineOption().helpGroup(GROUP.machine),
        flag("machine", "--prefer <model>", "the model for a program that gives no reason for another").choices(
          MODEL_IDS,
        ),
        flag("machine", "--usr0", "a 128K in 48 BASIC, with paging left open; default: if a loader needs it"),
        flag("machine", "--no-usr0", "keep a 128K in its own BASIC"),
        flag("machine", "--late-timing", "a warm ULA, whose picture is one T-state later"),
        flag("machine", "--no-translate", "run the interpreter alone"),
        flag("machine", "--timeout <seconds>", "emulated seconds that one step may take")
          .argParser(seconds)
          .default(DEFAULT_TIMEOUT),
        flag("tape", "--load <name>", "the program to load; default: the first"),
        flag("tape", "--no-load", "only insert the tape or disk"),
        flag("tape", "--load-speed <speed>", "by a trap, or by pulses through the EAR bit; default: instant").choices([
          "instant",
          "real",
        ]),
        flag(
          "tape",
          "--play-as <name>",
          "the file to play when the wanted name is not on the tape and several would fit",
        ),
        flag("tape", "--exact-names", "never play a file under another name"),
      ],
    },
    {
      load: () => import("../features/board.ts"),
      options: [
        flag("machine", "--rom <file>", "use your own ROM; repeat it for each ROM of the model").argParser(repeated),
        flag("machine", "--issue <n>", "the board of a 16K or 48K; default: 3").choices(["2", "3"]),
      ],
    },
    {
      load: () => import("../features/keys-and-waits.ts"),
      options: [
        flag("step", "--type <text>", "type, spelling out any keywords; \\n is ENTER"),
        flag("step", "--press <key>", "press one key or chord: a, ENTER, CAPS+SPACE, SYMBOL+p"),
        flag("step", "--wait <text>", "run until the screen shows the text"),
        flag("step", "--frames <n>", "run until n frames have ended").argParser(wholeNumber(0, 2 ** 31 - 1)),
      ],
    },
    {
      load: () => import("../features/tapes.ts"),
      options: [
        fileOption("the file to load").helpGroup(GROUP.tape).conflicts("load"),
        flag("step", "--insert <file>", "put another tape in the deck, or disk in the drive; nothing restarts"),
        flag("output", "--save-tape <file>", "what the machine saved: TAP, TZX, PZX or WAV, by extension"),
      ],
    },
    {
      load: () => import("../features/disk.ts"),
      options: [
        flag("output", "--save-disk <file>", "the +3's disk as the run left it; with none given, it gets a blank one"),
      ],
    },
    {
      load: () => import("../features/final-state.ts"),
      options: [
        flag("output", "--scr <file>", "the 6,912 bytes of the display file"),
        flag("output", "--png <file>", "the last frame as the beam drew it, with border"),
        flag("output", "--dump <file>", "65,536 bytes, as the CPU sees them"),
        flag("output", "--snapshot <file>", "SNA, Z80 or SZX, by extension"),
        flag("output", "--vars", "after the screen, print BASIC's variables"),
        flag("output", "--json", "print the machine, time, registers, screen and notes as JSON"),
      ],
    },
    {
      load: () => import("../features/add-ons.ts"),
      always: true,
      options: [
        flag("machine", "--joystick <kind>", "the interface; default: chosen from the file").choices([
          "kempston",
          "none",
        ]),
        flag("machine", "--mouse <kind>", "default: chosen from the file").choices(["kempston", "none"]),
        flag("machine", "--ulaplus <state>", "the 64-colour palette; default: chosen from the file").choices([
          "on",
          "off",
        ]),
        flag("output", "--printer <file>", "the printer's paper: PNG or TXT, by extension; may repeat").argParser(
          repeated,
        ),
      ],
    },
    {
      load: () => import("../features/sound.ts"),
      options: [flag("output", "--wav <file>", "the sound of the run")],
    },
    {
      load: () => import("../features/machine-code.ts"),
      options: [
        flag("code", "--bin <file@address>", "load a binary before the steps; Intel HEX needs no address").argParser(
          repeated,
        ),
        flag("code", "--symbols <file>", "names from pasmo, sjasmplus or z88dk, for use as addresses").argParser(
          repeated,
        ),
        flag("step", "--set <name=value,...>", "set registers, or bytes of memory: hl=5,a=0x20"),
        flag("step", "--call <address>", "call a routine with interrupts off, until it returns"),
        flag("step", "--expect <name=value,...>", "check registers, or bytes of memory: hl=143,result=5"),
      ],
    },
    {
      load: () => import("../features/profile.ts"),
      options: [
        flag("output", "--profile <file>", "T-states, calls and contention by routine: a table, or .json"),
        flag("output", "--coverage <file>", "how often each instruction of the code ran: a listing, or .json"),
      ],
    },
    {
      load: () => import("../features/stops-and-pokes.ts"),
      options: [
        flag("step", "--until-pc <address>", "run until the CPU is at an address: 32768, 0x8000 or a name such as CLS"),
        flag("step", "--until-line <n>", "run until a BASIC line is about to begin").argParser(
          wholeNumber(0, LAST_LINE),
        ),
        flag("step", "--poke <address=value>", "change a byte of memory"),
        flag("step", "--pok <file>", "apply every trainer of a POK file"),
      ],
    },
    {
      load: () => import("../features/recordings.ts"),
      options: [
        flag(
          "output",
          "--trace <file>",
          "each instruction of the steps: frame, T-state, address, disassembly, registers",
        ),
        flag("output", "--trace-basic <file>", "each BASIC statement of the steps: frame, T-state, line and text"),
        flag("output", "--record <file>", "the steps as an RZX recording, which jszx run and the page can replay"),
        flag("output", "--gif <file>", "the steps as an animated GIF"),
      ],
    },
  ];
}
