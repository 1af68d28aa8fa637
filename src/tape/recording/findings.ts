import type { Block } from "../blocks.ts";
import type { Finding } from "../tape.ts";
import { atPlace, clock, counted, grouped, printableName } from "../text.ts";
import type { WavFormat } from "./audio/wav-format.ts";
import { SECOND } from "./demodulate/passage.ts";
import { MAX_PULSES } from "./listen.ts";
import type { BlockHealth } from "./repair/block-health.ts";

const MOST_FAULTS_NAMED = 3;

function subject({ header, isHeader, start }: BlockHealth, block: number): string {
  const name = header && (printableName(header.name) || "a file with no name");
  const role = name ? `${isHeader ? "header" : "data"} of ${name}` : isHeader ? "a header" : "headerless data";
  return `Block ${block + 1} (${role}) at ${clock(start)}`;
}

function consequence({ faults, isHeader, header }: BlockHealth): string {
  if (isHeader) return "LOAD passes over this file";
  // The flag comes before the contents.
  const whole = faults[0]!.byte - 1;
  const isSure = whole > 0 && faults[0]!.kind !== "doubtful-bit";
  const outOf = header ? ` of ${grouped(header.length)}` : "";
  return `${isSure ? `the first ${grouped(whole)}${outOf} bytes are whole, but ` : ""}it will not load correctly`;
}

/** What the owner should know about one block. */
export function blockFindings(assessment: BlockHealth, block: number, repairing: boolean): Finding[] {
  const { faults, repair } = assessment;
  const [first] = faults;
  if (!first) {
    const message = `${subject(assessment, block)} is so noisy that its checksum may be right by chance.`;
    return assessment.lucky ? [{ severity: "warning", code: "noisy", block, seconds: assessment.start, message }] : [];
  }
  const place = { block, seconds: first.time };
  const named = faults.slice(0, MOST_FAULTS_NAMED).map((fault) => fault.message);
  const unnamed = faults.length - named.length;
  const causes = named.join("; ") + (unnamed > 0 ? `; and ${counted(unnamed, "more fault")}` : "");
  if (repair && repairing) {
    const message = `${subject(assessment, block)} is a repair, made by ${repair.message}. In the recording ${causes}.`;
    return [{ severity: "repair", code: repair.method, ...place, message }];
  }
  const message = `${subject(assessment, block)} is damaged: ${causes}; ${consequence(assessment)}.`;
  const damage: Finding = { severity: "error", code: first.kind, ...place, message };
  if (!repair) return [damage];
  const offer = `Block ${block + 1} can be repaired by ${repair.message}, which puts its checksum right.`;
  return [damage, { severity: "note", code: "repair-offered", ...place, message: offer }];
}

/** What the owner should know about the recording as a whole. `overflow` is when pulses began to be left out. */
export function recordingFindings(
  format: WavFormat,
  blocks: readonly Block[],
  overflow: number | undefined,
): Finding[] {
  const findings: Finding[] = [];
  const seconds = format.frames / format.sampleRate;
  if (format.missingFrames > 0) {
    const promised = clock(seconds + format.missingFrames / format.sampleRate);
    const message = `The WAV file is cut off: it ends at ${clock(seconds)}, and its header promises ${promised}.`;
    findings.push({ severity: "warning", code: "cut-off", seconds, message });
  }
  const unread = blocks.filter((block) => block.kind === "pulses");
  if (unread.length > 0) {
    const stretches = unread.length === 1 ? "The signal" : `${grouped(unread.length)} stretches of signal, the first`;
    const message = `${stretches}${atPlace(unread[0]!)}${unread.length === 1 ? " is" : ", are"} kept as pulses: a loader of the program's own may need them, or they may be what is left of a block.`;
    findings.push({
      severity: "note",
      code: "pulses",
      block: blocks.indexOf(unread[0]!),
      seconds: unread[0]!.seconds,
      message,
    });
  }
  if (overflow !== undefined) {
    const message = `From about ${clock(overflow / SECOND)} on, signal that is not in blocks of bytes may be left out: the limit is ${grouped(MAX_PULSES)} pulses. Split the recording to keep it.`;
    findings.push({ severity: "warning", code: "limit", seconds: overflow / SECOND, message });
  }
  return findings;
}
