import { MODELS, VERDICTS } from "../../index.ts";
import { type Output, openOutput } from "../files.ts";
import { safe } from "../terminal.ts";
import type { Row } from "./check-job.ts";
import type { Reporter, Tally } from "./check-output.ts";

/** The counts are known last, so they are written last and moved up. The filters need no script. */
const STYLE: string = `
:root { color-scheme: light dark; --page: #f5f4f0; --card: #fff; --ink: #1c1c21; --dim: #5a5a66; --line: #d9d7d0;
  --runs: #0b6b2e; --loads: #14599e; --report: #8a5200; --damaged: #b3202a; --unreadable: #6b3fa0;
  --crashed: var(--damaged); --waiting: var(--report); --needs: var(--report) }
@media (prefers-color-scheme: dark) { :root { --page: #141418; --card: #202027; --ink: #ececf1; --dim: #a9a9b6; --line: #383842;
  --runs: #62d68a; --loads: #7db8f7; --report: #f0b94f; --damaged: #ff8b90; --unreadable: #c9a6f7 } }
body { display: flex; flex-direction: column; gap: 1rem; max-width: 90rem; margin: 0 auto; padding: 1rem;
  background: var(--page); color: var(--ink); font: 15px/1.45 system-ui, sans-serif }
h1, h2, p { margin: 0; overflow-wrap: anywhere }
h1 { order: -2 }
nav { order: -1; display: flex; flex-wrap: wrap; gap: .5rem }
label { padding: .4rem .8rem; border: 1px solid var(--line); border-radius: .5rem; background: var(--card); cursor: pointer }
small { color: var(--dim); font-size: .85rem }
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(320px, 100%), 1fr)); gap: 1rem }
article { overflow: hidden; border: 1px solid var(--line); border-radius: .5rem; background: var(--card);
  content-visibility: auto; contain-intrinsic-size: auto 24rem }
article > div { display: grid; gap: .3rem; padding: .7rem .9rem }
h2 { display: flex; justify-content: space-between; gap: 1rem; font-size: 1.05rem }
img { display: block; width: 100%; aspect-ratio: 4 / 3; image-rendering: pixelated }
b { color: var(--verdict); white-space: nowrap }
${Object.keys(VERDICTS)
  .map(
    (name) =>
      `.${name} { --verdict: var(--${name}) } body:has(#${name}:not(:checked)) article.${name} { display: none }`,
  )
  .join("\n")}`;

const HEAD: string = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Tape check</title>
<style>${STYLE}
</style>
<h1>Tape check</h1>
<main>
`;

function text(from: string): string {
  return safe(from).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function card({ path, program, machine, verdict, reason, machineReason, notes, screenshot }: Row): string {
  const title: string = text(program || path.replace(/.*[\\/]/, ""));
  const source: string | undefined =
    screenshot && `data:image/png;base64,${Buffer.from(screenshot).toString("base64")}`;
  const small: string[] = [...notes, ...(machine ? [`${MODELS[machine].name}, because ${machineReason}.`] : []), path];
  return `<article class="${verdict}">${source ? `<img loading="lazy" alt="The screen of ${title}" src="${source}">` : ""}<div>
<h2><span>${title}</span> <b>${verdict}</b></h2>
<p>${text(reason)}</p>
${small.map((each) => `<p><small>${text(each)}</small></p>`).join("\n")}
</div></article>
`;
}

/** One file that needs nothing else, with a screenshot of each program. */
export function htmlReporter(path: string): Reporter {
  const output: Output = openOutput(path);
  output.write(HEAD);
  return {
    add: (row: Row): void => output.write(card(row)),
    finish(tally: Tally): void {
      const filters: string[] = Object.entries(VERDICTS).map(
        ([name, { meaning }]) =>
          `<label class="${name}"><input type="checkbox" id="${name}" checked> <b>${tally[name as keyof Tally]} ${name}</b> <small>${meaning}</small></label>`,
      );
      output.write(`</main>\n<nav aria-label="Verdicts to show">\n${filters.join("\n")}\n</nav>\n</html>\n`);
      output.commit();
    },
  };
}
