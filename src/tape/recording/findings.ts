import type { Block } from "../blocks.ts";
import type { Finding } from "../tape.ts";
import { atPlace, clock, counted, grouped, printableName } from "../text.ts";
import { AUDIO_NAMES } from "./audio/identify-audio.ts";
import type { AudioFault, SampleSource } from "./audio/sample-source.ts";
import { SECOND } from "./demodulate/passage.ts";
import { MAX_PULSES } from "./listen.ts";
import type { BlockHealth } from "./repair/block-health.ts";
import { lasting } from "./repair/damage.ts";
import type { AudioFormat } from "./report.ts";

const MOST_FAULTS_NAMED: number = 3;
const MOST_BREAKS_NAMED: number = 20;

function subject({ header, isHeader, start, take }: BlockHealth, block: number, hasTakes: boolean): string {
  const name: string | undefined = header && (printableName(header.name) || "a file with no name");
  const role: string = name ? `${isHeader ? "header" : "data"} of ${name}` : isHeader ? "a header" : "headerless data";
  return `Block ${block + 1} (${role}) at ${clock(start)}${hasTakes ? ` in take ${take + 1}` : ""}`;
}

function consequence({ faults, isHeader, header, unheard }: BlockHealth): string {
  if (isHeader) return "LOAD passes over this file";
  // The flag comes before the contents.
  const whole: number = (unheard[0]?.[0] ?? faults[0]!.byte) - 1;
  const isSure: boolean = whole > 0 && faults[0]!.kind !== "doubtful-bit";
  const outOf: string = header ? ` of ${grouped(header.length)}` : "";
  const lost: number = unheard.reduce((sum, [from, to]) => sum + to - from, 0);
  const isStump: boolean = faults.at(-1)!.kind === "cut-off";
  const cost: string = faults[0]!.kind === "dropout" && !isStump ? `, for want of ${counted(lost, "byte")}` : "";
  return `${isSure ? `the first ${grouped(whole)}${outOf} bytes are whole, but ` : ""}it will not load correctly${cost}`;
}

/** What the owner should know about one block. */
export function blockFindings(
  health: BlockHealth,
  block: number,
  { repairing, hasTakes }: { repairing: boolean; hasTakes: boolean },
): Finding[] {
  const { faults, repair, unheard } = health;
  const [first] = faults;
  const place = { block, seconds: first?.time ?? health.start };
  const finding = (severity: Finding["severity"], code: string, text: string): Finding => {
    return { severity, code, ...place, message: `${subject(health, block, hasTakes)} ${text}`, toRecord: text };
  };
  if (!first) {
    return health.lucky ? [finding("warning", "noisy", "is so noisy that its checksum may be right by chance.")] : [];
  }
  const named: string[] = faults.slice(0, MOST_FAULTS_NAMED).map((fault) => fault.message);
  const unnamed: number = faults.length - named.length;
  const causes: string = named.join("; ") + (unnamed > 0 ? `; and ${counted(unnamed, "more fault")}` : "");
  const repaired =
    repair && finding("repair", repair.method, `is a repair, made by ${repair.message}. In the recording ${causes}.`);
  if (repaired && repairing) return [repaired];
  const damage: Finding = {
    ...finding("error", first.kind, `is damaged: ${causes}; ${consequence(health)}.`),
    unheard,
  };
  if (!repair) return [damage];
  const offer: string = `Block ${block + 1} can be repaired by ${repair.message}, which puts its checksum right.`;
  return [damage, { severity: "note", code: "repair-offered", ...place, message: offer, ifAccepted: repaired }];
}

/** What each further take gave. `side` has every block's readings, with the best first. */
export function takeFindings(side: readonly (readonly BlockHealth[])[], count: number): Finding[] {
  return Array.from({ length: count - 1 }, (_, index): Finding => {
    const take: number = index + 1;
    const heard = side.filter((readings) => readings.some((each) => each.take === take));
    const shared: number = heard.filter((readings) => readings.some((each) => each.take !== take)).length;
    if (shared === 0) {
      const message: string = `Take ${take + 1} has no block in common with the others, so its ${counted(heard.length, "block")} of bytes ${heard.length === 1 ? "is" : "are"} added at the end. Is it of the same side?`;
      return { severity: "warning", code: "other-side", message };
    }
    const better: number = heard.filter((readings) => readings[0]!.take === take).length;
    const gain: string =
      better > 0 ? `, of which ${grouped(better)} ${better === 1 ? "is" : "are"} used as the best reading` : "";
    const message: string = `Take ${take + 1} has ${counted(heard.length, "block")} of bytes${gain}.`;
    return { severity: "note", code: "take", message };
  });
}

function audioFinding(name: string, { rate, frames }: SampleSource, fault: AudioFault): Finding {
  const seconds: number = frames / rate;
  switch (fault.kind) {
    case "cut-off": {
      const promise: string = fault.promised ? `, and its header promises ${clock(fault.promised / rate)}` : "";
      const message: string = `The ${name} file is cut off: it ends at ${clock(seconds)}${promise}.`;
      return { severity: "warning", code: "cut-off", seconds, message };
    }
    case "stale-size": {
      const message: string = `The ${name} file's header gives its length as ${clock(fault.declared / rate)}, but there is more, as after a recorder's crash. It was read to its end at ${clock(seconds)}.`;
      return { severity: "note", code: "stale-size", seconds: fault.declared / rate, message };
    }
    case "broken": {
      const lost: string = fault.count > 0 ? `: about ${lasting(fault.count / rate)} of its sound is lost` : "";
      const message: string = `The ${name} file is damaged at ${clock(fault.first / rate)}${lost}. The fault is in the file, so another copy of it may be whole.`;
      return { severity: "warning", code: "broken-audio", seconds: fault.first / rate, message };
    }
  }
}

/** What the owner should know about an audio file. `overflow` is when pulses began to be left out. */
export function audioFindings(format: AudioFormat, sound: SampleSource, overflow: number | undefined): Finding[] {
  const name: string = AUDIO_NAMES[format];
  const unnamed: AudioFault[] = sound.faults.filter(({ kind }) => kind === "broken").slice(MOST_BREAKS_NAMED);
  const skipped: Set<AudioFault> = new Set(unnamed);
  const findings: Finding[] = sound.faults
    .filter((fault) => !skipped.has(fault))
    .map((fault) => audioFinding(name, sound, fault));
  if (unnamed[0]) {
    const message: string = `The ${name} file is damaged in ${counted(unnamed.length, "more place")}.`;
    findings.push({ ...audioFinding(name, sound, unnamed[0]), message });
  }
  if (overflow !== undefined) {
    const message: string = `From about ${clock(overflow / SECOND)} on, signal that is not in blocks of bytes may be left out: the limit is ${grouped(MAX_PULSES)} pulses. Split the recording to keep it.`;
    findings.push({ severity: "warning", code: "limit", seconds: overflow / SECOND, message });
  }
  return findings;
}

/** A note about the signal that spells no bytes, if there is any. */
export function pulsesFindings(blocks: readonly Block[]): Finding[] {
  const unread: Block[] = blocks.filter((block) => block.kind === "pulses");
  const [first] = unread;
  if (!first) return [];
  const stretches: string =
    unread.length === 1 ? "The signal" : `${grouped(unread.length)} stretches of signal, the first`;
  const message: string = `${stretches}${atPlace(first)}${unread.length === 1 ? " is" : ", are"} kept as pulses: a loader of the program's own may need them, or they may be what is left of a block.`;
  return [{ severity: "note", code: "pulses", block: blocks.indexOf(first), seconds: first.seconds, message }];
}
