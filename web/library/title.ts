// The script of a title's page: its screenshot becomes the machine when the visitor asks for it.
const ATTRIBUTES = ["tape", "machine"] as const;

function fetchPlayer(address: string): Promise<unknown> {
  return new Promise((resolve, reject) => {
    document.head.append(
      Object.assign(document.createElement("script"), { src: address, onload: resolve, onerror: reject }),
    );
  });
}

async function play(button: HTMLButtonElement): Promise<void> {
  const label = button.querySelector("span")!;
  label.textContent = "Starting…";
  try {
    await fetchPlayer(button.dataset.player!);
  } catch {
    label.textContent = "The player could not be fetched. Try again";
    return;
  }
  await customElements.whenDefined("jszx-spectrum");
  const player = document.createElement("jszx-spectrum");
  for (const name of ATTRIBUTES) if (button.dataset[name]) player.setAttribute(name, button.dataset[name]);
  player.toggleAttribute("autofocus", true);
  button.closest(".screen")?.replaceWith(player);
}

const button = document.querySelector<HTMLButtonElement>(".play");
if (button && location.protocol !== "file:") {
  button.hidden = false;
  button.addEventListener("click", () => play(button));
}
