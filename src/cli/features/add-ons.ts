import type { Spectrum } from "../../index.ts";
import { formatOf } from "../files.ts";
import type { Run } from "../run/run.ts";

const PAPER_FORMATS = ["png", "txt"] as const;

function hasPrinted({ machine }: Spectrum): boolean {
  const { dots, sent } = machine.printout;
  return dots.length + sent.length > 0;
}

async function paperAsPng({ machine }: Spectrum, run: Run, path: string): Promise<Uint8Array | undefined> {
  const picture = await machine.printedPicture();
  if (picture.isCut) run.notes.push(`The paper is too long for one picture, so ${path} has only its beginning.`);
  if (picture.height > 0) return (await import("../png.ts")).encodePng(picture);
  run.notes.push(`There is no paper to draw, so ${path} was not written.`);
  return undefined;
}

export function setUp(run: Run): void {
  const { joystick, mouse, ulaplus, printer } = run.flags;
  const papers: string[] = printer ?? [];
  run.beforeFirstFrame.push(({ machine }) => {
    if (joystick) machine.attach("kempston", joystick !== "none");
    if (mouse) machine.attach("mouse", mouse !== "none");
    if (ulaplus) machine.attach("ulaplus", ulaplus === "on");
    if (printer) machine.attach("printer");
  });
  run.atEnd.push((spectrum) => {
    if (printer && !hasPrinted(spectrum)) run.notes.push("Nothing was printed.");
    if (!printer && hasPrinted(spectrum)) {
      run.notes.push("The program printed. To keep the paper, add --printer paper.png or --printer paper.txt.");
    }
  });
  for (const path of papers) {
    const isText = formatOf(path, PAPER_FORMATS, "txt") === "txt";
    run.output(path, (spectrum) => (isText ? spectrum.machine.printedText() : paperAsPng(spectrum, run, path)));
  }
}
