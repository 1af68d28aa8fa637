import { listSetOn } from "../app/list-tape.ts";
import type { Page } from "../app/page.ts";
import { createCassette } from "./cassette.ts";
import { createInlay } from "./inlay.ts";
import { createMachineMenu } from "./machine-menu.ts";
import { createOwnTapeList } from "./own-tape-list.ts";
import { createShelves } from "./shelf-list.ts";
import { createStory } from "./story.ts";

export function mountTapePanel(container: HTMLElement, page: Page): void {
  const { findings, files } = createInlay(page);
  const { builtIn, opened } = createShelves(page);
  const machineMenu = createMachineMenu(page);
  const ownTape = createOwnTapeList(page);
  container.append(createCassette(page), findings, createStory(page), builtIn, ownTape, opened);

  // Someone who has brought a tape wants its details first. A newcomer with the LIST tape wants them last.
  const arrange = (): void => (listSetOn(shown) ? opened : findings).after(files, machineMenu);
  let shown = page.session.tape;
  arrange();
  page.session.on("change", () => {
    if (page.session.tape === shown) return;
    shown = page.session.tape;
    arrange();
    container.scrollTop = 0;
  });
}
