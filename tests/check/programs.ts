import { encodeNumber, tokenise } from "../../src/basic-rom/index.ts";
import { readTape } from "../../src/tape/index.ts";
import { bytes, file, tap, u16 } from "../tape/make.ts";

/** A program's bytes, with lines numbered 10, 20 and so on. No ROM checks them, so they may be of any dialect. */
export function lines(texts, dialect = "48") {
  const line = (text, index) => {
    const body = tokenise(text, { dialect }).flatMap((token, i, tokens) => {
      if (token.kind !== "number" || tokens[i + 1]?.kind === "number") return [token.code];
      return [token.code, 0x0e, ...encodeNumber(Number(/[\d.]+$/.exec(text.slice(0, token.to))[0]))];
    });
    return bytes(u16(10 * index + 10).reverse(), u16(body.length + 1), body, 0x0d);
  };
  return bytes(...texts.map(line));
}

export const program = (name, texts, dialect?) => file(0, name, lines(texts, dialect), 10);
/** A loader, and the code that it calls at 32768. */
export const withCode = (...code) => [
  ...program("loader", ['CLEAR 32767: LOAD ""CODE', "RANDOMIZE USR 32768"]),
  ...file(3, "code", bytes(...code), 32_768),
];
export const tapeOf = (...files) => readTape(tap(...files.flat()), { name: "test.tap" });
