import { type Content, type Html, html } from "./html.ts";

const ICON =
  "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E%3Cpath fill='%231b1b1f' d='M0 0h16v16H0z'/%3E%3Cg stroke-width='2.6'%3E%3Cpath stroke='%23e5372b' d='m1 17 7-18'/%3E%3Cpath stroke='%23f9c00c' d='m3.7 17 7-18'/%3E%3Cpath stroke='%233fae49' d='m6.4 17 7-18'/%3E%3Cpath stroke='%231aa7e0' d='m9.1 17 7-18'/%3E%3C/g%3E%3C/svg%3E";

/** Everything up to the page's own content. */
export function pageStart(title: string, head: Content, banner: Content): Html {
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="icon" href="${ICON}">
${head}
</head>
<body>
<header class="banner">${banner}</header>
`;
}

export const PAGE_END: Html = html`<footer>Made with jszx. Verdicts and pictures come from loading each program on an emulated machine.
Sinclair ROMs © Amstrad, distributed with its permission.</footer>
</body>
</html>
`;

/** The site's style sheet and one of its scripts, for a page from which `root` leads to the front page. */
export function assetTags(root: string, script: string): Html {
  return html`<link rel="stylesheet" href="${root}assets/site.css">
<script type="module" src="${root}assets/${script}.js"></script>`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
