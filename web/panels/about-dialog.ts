import { showDialog } from "../ui/dialog.ts";
import { el } from "../ui/index.ts";
import { section } from "./section.ts";

const KEYS: readonly (readonly [keys: string, meaning: string])[] = [
  ["Letters", "Spell commands as you would anywhere: print, run, list."],
  ["Escape", "BREAK: stops a program or a load. At the prompt, clears the line."],
  ["F2", "EDIT: brings down the line that is marked with >. On a 128K, opens the menu."],
  ["Tab", "Leaves the Spectrum, for the rest of the page."],
  ["Paste", "Text is typed in. A whole listing is loaded and run."],
];

export function showAbout(): void {
  const script = `<script src="${new URL("embed.js", location.href)}"></script>`;
  showDialog(
    document.body,
    "About jszx",
    el(
      "p",
      {},
      "The Sinclair ZX Spectrum was a home computer of 1982 that kept its programs on audio cassettes. This is one, ",
      "along with its 128K and Timex relatives. Drop an old tape on it, and it will load whatever can be loaded and ",
      "explain the rest. Your files stay in this browser.",
    ),
    section(
      "Keys",
      el("table", {}, ...KEYS.map(([keys, meaning]) => el("tr", {}, el("th", {}, keys), el("td", {}, meaning)))),
    ),
    section(
      "Files",
      el(
        "p",
        {},
        "Tapes (TAP, TZX, PZX, CSW), recordings (WAV, FLAC, MP3, Ogg, AIFF), disk images, ZIPs, snapshots (SZX, Z80, SNA), screens (SCR), Timex cartridges (DCK), replays (RZX), POK files and BASIC listings as text.",
      ),
    ),
    section(
      "On your club’s own page",
      el("pre", {}, `${script}\n<jszx-spectrum tape="ours.tap" load="GAME"></jszx-spectrum>`),
    ),
    section(
      "Credits",
      el(
        "p",
        {},
        "Amstrad keeps the copyright of the Sinclair ROMs, and kindly permits their distribution with emulators. That ",
        "permission does not cover Timex’s additions: the Timex ROMs are included because it is customary to ship them ",
        "with emulators. You can supply your own ROM in Settings.",
      ),
      el(
        "p",
        {},
        "HANGMAN comes from the library of the Long Island Sinclair Timex user group. jszx itself is under the MIT licence.",
      ),
    ),
  );
}
