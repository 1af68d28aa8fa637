/** What only our own hosts need. The package does not export this entry, so a name here may change at any time. */

export { joinBytes } from "./bytes.ts";
