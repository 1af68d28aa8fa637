/** What opening a tape needs of `src/check`, loaded on demand as `listings.ts` is. */
export { chooseModel, diagnose, needsUsr0, USUAL_CHOICE } from "../check/index.ts";
