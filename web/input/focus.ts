/** These have a use for the keys after a click. */
const TAKES_KEYS =
  'input:not([type="range"], [type="checkbox"], [type="radio"]), textarea, [contenteditable], dialog[open]';

/**
 * Gives the screen the focus again once a pointer has used a control under `area`, so that the next key is the
 * Spectrum's. Someone who works the controls by keyboard keeps their place.
 */
export function returnKeysAfterPointer(area: HTMLElement, screen: HTMLElement): void {
  /** What a pointer last pressed, until the keyboard is used to work the page. */
  let pointed: Element | undefined;
  const focused = (): Element | null => (area.getRootNode() as Document | ShadowRoot).activeElement;
  const targetOf = (event: Event): Element => event.target as Element;
  const isPointedMenu = (event: Event): boolean => pointed?.closest("select") === event.target;

  function giveBack(): void {
    if (pointed && !focused()?.closest(TAKES_KEYS)) screen.focus({ preventScroll: true, focusVisible: false });
  }

  function press(event: PointerEvent): void {
    pointed = targetOf(event);
  }

  function click(event: MouseEvent): void {
    // A menu is still open. Selected text is about to be copied.
    const isBusy = targetOf(event).closest("select") || (!isControl(targetOf(event)) && String(getSelection()) !== "");
    if (event.detail > 0 && !isBusy) giveBack();
  }

  function change(event: Event): void {
    if (isPointedMenu(event) || pointed === event.target) giveBack();
  }

  function keyDown(event: KeyboardEvent): void {
    const target = targetOf(event);
    if (target.closest("dialog") || target === screen) return;
    // Nothing announces that a menu has been closed with no new choice, so its first key is passed on.
    const isMenuOpen = CSS.supports("selector(:open)") && target.matches(":open");
    const isPageKey = event.key === "Tab" || event.ctrlKey || event.metaKey || event.altKey;
    if (!isPointedMenu(event) || isPageKey) pointed = undefined;
    else if (!isMenuOpen && event.key !== "Shift") passKey(event, screen);
  }

  area.addEventListener("pointerdown", press, { capture: true });
  area.addEventListener("click", click);
  area.addEventListener("change", change);
  area.addEventListener("keydown", keyDown, { capture: true });
  area.addEventListener("close", giveBack, { capture: true });
}

function isControl(element: Element): boolean {
  return element.closest("button, input, label, summary") !== null;
}

/** Gives the screen the focus, and a key that was pressed somewhere else. */
export function passKey(event: KeyboardEvent, screen: HTMLElement): void {
  event.preventDefault();
  screen.focus({ preventScroll: true, focusVisible: false });
  screen.dispatchEvent(new KeyboardEvent("keydown", event));
}
