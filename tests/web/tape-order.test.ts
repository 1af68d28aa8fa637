import { expect, test } from "vitest";
import { movedOrder } from "../../web/tape-editor/order.ts";

const TITLES = [[0, 1], [2], [3, 4, 5]];

test.each([
  ["a title goes up past a whole title", [2], -1, "201345"],
  ["a title goes down past a whole title", [2], 1, "013452"],
  ["a part of a title goes past one file", [3], -1, "013245"],
  ["titles that are apart each go a step", [0, 1, 3, 4, 5], 1, "201345"],
  ["the first goes no higher", [0, 1], -1, "012345"],
])("%s", (_, selected, step, order) => {
  expect(movedOrder(TITLES, new Set(selected), step).join("")).toBe(order);
});
