/** What opening a listing needs. It is loaded on demand, and through this module so that nothing else comes with it. */
export { buildListing, describeProblem, isListing } from "../basic/index.ts";
