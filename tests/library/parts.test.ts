import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { programFile, readTape } from "../../src/index.ts";
import { showListing } from "../../src/library/listing.ts";
import { notesOn, parseNotes } from "../../src/library/notes.ts";
import { graphicsStyles } from "../../src/library/pages/graphics.ts";
import { INDEX_PARTS, indexPart, searcher, wordsIn, wordsInListing } from "../../src/library/search.ts";
import { findVersions, hashLines } from "../../src/library/versions.ts";
import { program } from "./club.ts";

const listed = async (...statements) => showListing(readTape(await program("p", ...statements)).files[0], "line-");

describe("a listing", () => {
  it("links a jump to the line where it lands, and a computed one to none", async () => {
    const { markup } = await listed("GO TO 15", "GO SUB 10+a: RESTORE 10: GO TO 99", 'PRINT "GO TO 10";10');
    expect([...markup.matchAll(/<a href="#([\w-]+)">(\d+)/g)].map(([, to, text]) => `${text} ${to}`)).toEqual([
      "15 line-20",
      "10 line-10",
    ]);
  });

  it("reads the same with and without its colours", async () => {
    const { markup, lines } = await listed(
      'IF a<>1.5E3 THEN PRINT AT 1,2;"<▞\\a>";INKEY$: REM a&b',
      "FOR i=.5 TO 2 STEP 1",
    );
    const text = markup
      .replace(/<[^>]+>/g, "")
      .replaceAll("&lt;", "<")
      .replaceAll("&gt;", ">")
      .replaceAll("&quot;", '"')
      .replaceAll("&amp;", "&");
    expect(text).toBe(`${lines.join("\n")}\n`);
    expect(lines[1]).toBe("  20 FOR i=.5 TO 2 STEP 1");
  });

  it("draws blocks and user-defined graphics dot for dot", async () => {
    const udgs = new Uint8Array(168).fill(0x81, 8, 9);
    const styles = graphicsStyles((await listed('PRINT "▝\\b\\c"')).markup, udgs).replace(
      /url\(.*\)/g,
      decodeURIComponent,
    );
    expect([...styles.matchAll(/\.g(\d+).*?<path d="(.*?)"/g)].map(([, code, path]) => [code, path])).toEqual([
      ["129", "M4 0h4v1h-4zM4 1h4v1h-4zM4 2h4v1h-4zM4 3h4v1h-4z"],
      ["145", "M0 0h1v1h-1zM7 0h1v1h-1z"],
    ]);
  });

  it("of a damaged program goes on after the damage, and says what is missing", async () => {
    const [file] = readTape(await program("p", "PRINT 1", "PRINT 2", "PRINT 3", "PRINT 4")).files;
    const data = file.data.slice().fill(0xff, 13, 18);
    const { lines } = await showListing({ ...file, data, health: "damaged" }, "line-");
    expect(lines).toEqual([
      "  10 PRINT 1",
      expect.stringMatching(/^# Damaged.*between lines 10 and 30/),
      "  30 PRINT 3",
      "  40 PRINT 4",
    ]);
  });

  it("makes no markup but its own of any bytes", async () => {
    const property = fc.asyncProperty(fc.uint8Array({ maxLength: 200 }), async (body) => {
      const data = Uint8Array.of(0, 10, body.length + 1, 0, ...body, 13);
      const rest = (
        await showListing(programFile({ program: data, variables: new Uint8Array() }), "line-")
      ).markup.replace(/<\/?(span|a|b|i|var|small|mark)( (id|class|href|tabindex)="[#\w-]+")*>/g, "");
      expect(rest.replace(/&(lt|gt|amp|quot);/g, "")).not.toMatch(/[<>&"]/);
    });
    await fc.assert(property, { seed: 17, numRuns: 500 });
  });
});

describe("notes", () => {
  const parse = (text) => parseNotes(Buffer.from(text));

  it("take the closest section, and give a shared title to no one", async () => {
    const { sections } = await parse("title: All\nyear: 1\n[b.tap]\nyear: 2\ntitle: Bee\n[b.tap/GAME]\nyear: 3");
    const on = (entry, program, isAlone) => notesOn(sections, { entry, program, number: 1 }, isAlone);
    expect([on("a.tap", "GAME", true), on("x/b.tap", "other", true), on("b.tap", "game", false)]).toEqual([
      { year: "1" },
      { year: "2", title: "Bee" },
      { year: "3" },
    ]);
  });

  it("keep a quoted space among the keys, and any other quotes", async () => {
    const { sections } = await parse('keys: " a\\n"\n[b]\nkeys: "b"');
    expect(sections.map(({ notes }) => notes.keys)).toEqual([" a\n", '"b"']);
  });

  it("name each mistake's line, and hide when in doubt", async () => {
    const { sections, mistakes } = await parse("machine: +2A\nmachine: 48\nwords\n[a]\nmachine: zx81\nhide: please");
    expect(mistakes.map(({ line }) => line)).toEqual([2, 3, 5, 6]);
    expect(sections.map(({ notes }) => notes)).toEqual([{ machine: "plus2a" }, { hide: true }]);
  });
});

it("the search finds titles that have every word, names first", async () => {
  const titles = [
    ["Moon", "", '10 PRINT "lander fuel": POKE 23692,0'],
    ["Lander", "A game by Zoë", "10 LET fuel=1"],
    ["Игра", "", ""],
  ].map(([name, description, listing], id) => ({
    id,
    name: wordsIn(name),
    description: wordsIn(description),
    listing: wordsInListing([listing]),
  }));
  const parts = new Map(INDEX_PARTS.map((part) => [part, indexPart(titles, part)]));
  const queries = ["LAND", "fuel zoe", "23692", "игра", "moon game", " "];
  expect(await Promise.all(queries.map(searcher(async (part) => parts.get(part))))).toEqual([
    [1, 0],
    [1],
    [0],
    [2],
    [],
    undefined,
  ]);
});

it("versions are found among thousands of programs, and short programs have none", () => {
  const lines = (family, from) => Array.from({ length: 30 }, (_, n) => `PRINT ${family},${from + n}`);
  const programs = [...Array.from({ length: 3000 }, (_, n) => lines(n % 1500, n < 1500 ? 0 : 3)), ["LOAD"], ["LOAD"]];
  const found = findVersions(programs.map(hashLines)).map((versions) => versions.map(({ index }) => index));
  expect(found).toEqual(programs.map((_, n) => (n < 3000 ? [(n + 1500) % 3000] : [])));
});
