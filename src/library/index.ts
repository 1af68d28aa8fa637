export type { Copy, CopyContent } from "./copy.ts";
export { type Examined, type Examiner, examineMachine, examineTape, unexamined, withoutContent } from "./examine.ts";
export { closeness, type Mistake, notesOn, parseNotes, type Section } from "./notes.ts";
export { cardHtml } from "./pages/card.ts";
export { reportCard, reportEnd, reportStart } from "./pages/report.ts";
export { CARDS_ON_A_PAGE, type WallCard } from "./pages/wall.ts";
export { searcher } from "./search.ts";
export { siteFiles } from "./site.ts";
export { type Addresses, addressesOf, type Found, gatherTitles } from "./titles.ts";
