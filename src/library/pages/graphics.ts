import { CODE } from "../../basic-rom/index.ts";

const ROWS = 8;

/** A block's low four bits are its quarters: top right, top left, bottom right, bottom left. */
function blockRows(code: number): number[] {
  const half = (bits: number): number[] => Array(ROWS / 2).fill((bits & 1 ? 0x0f : 0) | (bits & 2 ? 0xf0 : 0));
  return [...half(code), ...half(code >> 2)];
}

function pathOf(rows: ArrayLike<number>): string {
  const runs = Array.from(rows, (row, y) =>
    [...row.toString(2).padStart(8, "0").matchAll(/1+/g)].map(
      ({ 0: { length }, index }) => `M${index} ${y}h${length}v1h-${length}z`,
    ),
  );
  return runs.flat().join("");
}

/**
 * Styles that draw the graphics characters of some listings dot for dot. `udgs` are the user-defined ones as the
 * program left them; without those, each stays a letter in a circle.
 */
export function graphicsStyles(markup: string, udgs: Uint8Array | undefined): string {
  const codes = new Set(Array.from(markup.matchAll(/<i class="g(\d+)">/g), ([, code]) => Number(code)));
  const rules = [...codes].map((code) => {
    const at = (code - CODE.firstUdg) * ROWS;
    const rows = at < 0 ? blockRows(code) : udgs?.subarray(at, at + ROWS);
    if (!rows?.some(Boolean)) return "";
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8" preserveAspectRatio="none" shape-rendering="crispEdges"><path d="${pathOf(rows)}"/></svg>`;
    return `.g${code}{background:currentColor;mask:url("data:image/svg+xml,${encodeURIComponent(svg)}") 0 0/100% 100%}`;
  });
  return rules.join("\n");
}
