import { Zip, ZipDeflate } from "fflate";
import { JszxError, splitTape, type Tape, tapeSeconds } from "../../src/index.ts";
import { inBackground } from "../files/background.ts";
import { download } from "../files/download.ts";
import { askForFormat } from "../panels/tape-download.ts";
import type { Player } from "../player/player.ts";
import { showDialog } from "../ui/dialog.ts";
import { minutes } from "../ui/format.ts";
import { button, el } from "../ui/index.ts";

/** Compressing is done a piece at a time, so that the page stays lively. */
const PIECE = 2 ** 20;

/** Asks for a format, and downloads a ZIP with one tape for each title. */
export async function downloadTitles({ notices }: Player, tape: Tape, name: string): Promise<void> {
  const format = await askForFormat("Download each title, in a ZIP, as");
  if (!format) return;
  const titles = splitTape(tape);
  const parts: BlobPart[] = [];
  const zip = new Zip((_, chunk) => parts.push(chunk as BlobPart));
  const lossy: string[] = [];
  const task = notices.task(`Writing ${name}.zip`);
  try {
    for (const [index, title] of titles.entries()) {
      const { bytes, losses } = await inBackground("write", { tape: title.tape, format }, task);
      const entry = new ZipDeflate(`${title.fileName}.${format}`, { level: 1 });
      zip.add(entry);
      for (let at = 0; at === 0 || at < bytes.length; at += PIECE) {
        if (at > 0) await new Promise((resume) => setTimeout(resume));
        entry.push(bytes.subarray(at, at + PIECE), at + PIECE >= bytes.length);
      }
      if (losses.length > 0) lossy.push(`${entry.filename}: ${losses.join(" ")}`);
      task.progress((index + 1) / titles.length);
    }
  } finally {
    task.end();
  }
  zip.end();
  download(`${name}.zip`, new Blob(parts));
  if (lossy.length > 0)
    notices.show(lossy[0] + (lossy.length > 1 ? ` ${lossy.length - 1} more titles lose something too.` : ""));
}

/** Shows a player for the tape's sound. The emulator is paused meanwhile, since its own sound would spoil a load. */
export async function playForRealMachine(player: Player, tape: Tape, name: string): Promise<void> {
  if (tapeSeconds(tape) === 0) throw new JszxError("There is no sound on this tape.");
  const task = player.notices.task(`Making the sound of ${name}`);
  const { bytes } = await inBackground("write", { tape, format: "wav" }, task).finally(task.end);
  const wav = new Blob([bytes as BlobPart], { type: "audio/wav" });
  const audio = el("audio", { controls: true, src: URL.createObjectURL(wav), "aria-label": `The sound of ${name}` });
  const wasPaused = player.paused;
  player.paused = true;
  const steps = [
    "Connect this device’s headphone socket to the computer’s EAR socket.",
    "Turn the volume nearly to the top, and turn off sound effects and notifications.",
    'Type LOAD "" on the computer and press ENTER.',
    `Press play. It lasts ${minutes(tapeSeconds(tape))}, and is loud.`,
  ];
  const dialog = showDialog(
    document.body,
    `Play “${name}” to a real machine`,
    el(
      "div",
      { class: "tape-sound" },
      el("ol", {}, ...steps.map((step) => el("li", {}, step))),
      audio,
      button({ label: "Download as WAV", icon: "download", onclick: () => download(`${name}.wav`, wav) }),
    ),
  );
  dialog.addEventListener("close", () => {
    audio.pause();
    URL.revokeObjectURL(audio.src);
    player.paused = wasPaused;
  });
}
