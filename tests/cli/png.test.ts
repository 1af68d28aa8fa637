import { convertIndexedToRgb, decode } from "fast-png";
import { expect, test } from "vitest";
import { encodeSmallPng } from "../../src/cli/png.ts";

test.each([1, 16, 17, 256, 300])("a picture of %i colours keeps every pixel in a small PNG", (count) => {
  const colours = Array.from({ length: 600 }, (_, at) => [(at % count) & 255, (at % count) >> 8, 7, 255]);
  const png = decode(encodeSmallPng({ width: 30, height: 20, pixels: Uint8ClampedArray.from(colours.flat()) }));
  const expected = colours.flatMap((colour) => colour.slice(0, png.palette ? 3 : 4));
  expect([...(png.palette ? convertIndexedToRgb(png) : png.data)]).toEqual(expected);
});
