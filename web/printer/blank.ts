import type { Printout } from "../../src/internal.ts";

export const isBlank = ({ dots, sent }: Printout): boolean => dots.length + sent.length === 0;
