import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { editTape, joinTapes, openTape, readTape, writeTape } from "../../src/tape/index.ts";

const bytes = new Uint8Array(readFileSync("tapes/list-3.5.tap"));

test.each([
  [() => readTape("game.tap"), /file of readTape .*read the file first/],
  [() => openTape("game.tap"), /read the file first/],
  [() => openTape(), /file must be bytes/],
  [() => writeTape(bytes, "tap"), /tape of writeTape/],
  [() => editTape(bytes, {}), /tape of editTape/],
  [() => joinTapes(readTape(bytes), readTape(bytes)), /in one array/],
  [() => joinTapes([bytes]), /Each tape of joinTapes/],
])("%s is refused, and the argument is named", async (action, message) => {
  const error = { name: "TapeError", code: "bad-argument", message: expect.stringMatching(message) };
  await expect((async () => action())()).rejects.toMatchObject(error);
});

test("an ArrayBuffer is taken for its bytes, and a format in any case", async () => {
  for (const tape of [readTape(bytes.buffer), await openTape(bytes.buffer)]) {
    expect(writeTape(tape, "TAP").bytes).toEqual(bytes);
  }
});
