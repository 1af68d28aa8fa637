/** What opening a tape needs of `src/check`, loaded on demand as `listings.ts` is. */
export { chooseModel, diagnose } from "../check/index.ts";
