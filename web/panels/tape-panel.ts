import type { Page } from "../app/page.ts";
import { createCassette } from "./cassette.ts";
import { createInlay } from "./inlay.ts";
import { createMachineMenu } from "./machine-menu.ts";
import { createOwnTapeList } from "./own-tape-list.ts";
import { createShelf } from "./shelf-list.ts";
import { createStory } from "./story.ts";

export function mountTapePanel(container: HTMLElement, page: Page): void {
  const { findings, files } = createInlay(page);
  container.append(
    createCassette(page),
    findings,
    createStory(page),
    createShelf(page),
    createOwnTapeList(page),
    files,
    createMachineMenu(page),
  );
  let shown = page.operator.tape;
  page.operator.on("change", () => {
    if (page.operator.tape !== shown) container.scrollTop = 0;
    shown = page.operator.tape;
  });
}
