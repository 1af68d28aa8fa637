import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename } from "node:path";
import { zipSync } from "fflate";
import { describe, expect, it, vi } from "vitest";
import { blankDisk, editTape, readTape, Spectrum, writeDisk, writeTape } from "../../src/index.ts";
import { club, jszx, program } from "./club.ts";

const LIST = readFileSync("tapes/list-3.5.tap");
const sums = (last) => [...[1, 2, 3, 4, 5, 6, 7].map((n) => `PRINT ${n}*${n}`), last];

describe("a site", () => {
  it("has each title once, with its sources, its files, and its near copies", async () => {
    const { build, read, path } = club({
      "list.tap": LIST,
      "old/all.zip": zipSync({
        "list.tzx": readFileSync("tapes/list-3.5.tzx"),
        "v2.tap": await program("v2", ...sums("PRINT 2")),
      }),
      "v1.tap": await program("v1", ...sums("PRINT 1")),
      "renamed.tap": await program("again", ...sums("PRINT 1")),
      "error.tap": await program("error", "PRINT 1/0"),
      "broken.tzx": "ZXTape?",
      "game.sna": readFileSync("bench/workloads/mandelbrot.sna"),
      "readme.txt": "Our tapes.",
    });
    const { status, titles, named } = build();
    expect([status, JSON.parse(read("catalogue.json")).version]).toEqual([0, 1]);
    expect(titles.map(({ name, verdict }) => `${name} ${verdict}`)).toEqual([
      ...["again runs", "broken.tzx unreadable", "error report", "game.sna runs"],
      ...["HANGDATA runs", "HANGMAN runs", "INSTRUCT runs", "v2 runs"],
    ]);
    for (const { page, tape, screenshot, listing } of titles) {
      for (const name of [page, tape, screenshot, listing])
        expect(name === null || existsSync(path(`site/${name}`))).toBe(true);
    }

    const hangman = named("HANGMAN");
    expect(hangman).toMatchObject({
      sources: ["list.tap", "old/all.zip/list.tzx"],
      machine: "48",
      description: null,
      labels: [],
    });
    expect(hangman.files.map(({ name }) => name)).toEqual(["HANGMAN", "fruit"]);
    expect(named("HANGDATA").labels).toEqual(["reconstruction"]);
    expect(read(hangman.listing)).toContain('   5 LOAD "data" DATA w$()\n');
    await (await Spectrum.open(readFileSync(path(`site/${hangman.tape}`)))).waitForText("-----");

    expect(named("again")).toMatchObject({ sources: ["renamed.tap", "v1.tap"], versions: [named("v2").id] });
    expect(read(named("v2").page)).toMatch(/<del>- +80 PRINT 2\n<\/del><ins>\+ +80 PRINT 1\n/);
    expect(read(named("error").page)).toContain("6 Number too big, 10:1");
    expect(named("broken.tzx")).toMatchObject({ machine: null, tape: null, screenshot: null, listing: null });
    expect(read(named("game.sna").listing)).toContain("PLOT");
  });

  it("keeps text from tapes as text, and gives away no path outside the folder", async () => {
    const tape = editTape(readTape(await program('<b>"../&', 'PRINT "<script>alert(1)</script>": REM <img src=x>')), {
      author: "<iframe>",
    });
    const { build, path, siteFiles } = club({ "<video>.tzx": writeTape(tape, "tzx").bytes, "empty.tap": "" });
    writeFileSync(path("private.tap"), await program("private", "PRINT 1"));
    symlinkSync(path("private.tap"), path("club/link.tap"));
    symlinkSync(path("gone.tap"), path("club/dangling.tap"));
    const { titles, stderr, named } = build("--title", "<audio>");
    expect(stderr).toContain("link.tap is left out");
    expect(titles.map(({ name }) => name).sort()).toEqual(['<b>"../&', "dangling.tap", "empty.tap"]);
    expect(named('<b>"../&').page).toMatch(/^titles\/b-\w{8}\/index\.html$/);
    for (const [name, text] of siteFiles()) {
      expect(text, name).not.toContain(basename(path()));
      if (name.endsWith(".html")) expect(text, name).not.toMatch(/<(script>|img src=x|iframe|video|audio|b>")/);
    }
  });
});

describe("the club's notes", () => {
  it("describe, hide and set up titles, and win over the tape's own words", async () => {
    const solo = editTape(readTape(await program("solo", "PRINT 1")), {
      title: "Solo Flight",
      author: "Ann",
      year: "1984",
    });
    const { build, put, path, siteFiles } = club({
      "list.tap": LIST,
      "copy.tap": LIST,
      "solo.tzx": writeTape(solo, "tzx").bytes,
      "solo.tzx.txt": Buffer.from("\ufeffauthor: Zoë\r\nmachine: TS2068\r\n", "utf16le"),
      "list.tap.txt": "year: 1985\n[hangman]\ntitle: Hangman\ndescription: Guess\n  the word.\n[file 2]\nhide: yes\n",
    });
    const first = build();
    expect(first.titles.map(({ name }) => name)).toEqual(["Hangman", "INSTRUCT", "Solo Flight"]);
    expect(first.named("Hangman")).toMatchObject({ description: "Guess the word.", year: "1985", author: null });
    expect(first.named("Solo Flight")).toMatchObject({ author: "Zoë", year: "1984", machine: "ts2068" });
    for (const [name, text] of siteFiles()) expect(text, name).not.toContain("HANGDATA: a reconstruction");

    const picture = () => readFileSync(path(`site/${first.named("Hangman").screenshot}`));
    const before = picture();
    put("list.tap.txt", "[HANGMAN]\nkeys: aple\nauthro: Bob\n[HANGMEN]\n");
    const { status, stderr, named } = build();
    expect([status, named("HANGMAN").id, picture().equals(before)]).toEqual([1, first.named("Hangman").id, false]);
    expect(stderr).toMatch(
      /list\.tap\.txt:3: there is no field "authro".*\n.*list\.tap\.txt:4: \[HANGMEN\] names no title/,
    );
  });
});

describe("notes that are a little wrong", () => {
  it("are found by a name as Windows gives it, or else get a warning", async () => {
    const [a, b, c, d] = await Promise.all([..."abcd"].map((name) => program(name, `PRINT "${name}"`)));
    const { status, stderr, titles } = club({
      ...{ "A.TAP": a, "a.tap.TXT": "title: One", "b.tap": b, "b.tap.txt.txt": "hide: yes" },
      ...{ "c.zip": zipSync({ "c.tap": c, "again.tap": c }), "c.zip.txt": "title: Three" },
      ...{ "d.tap": d, "d.txt": "title: Four", "readme.txt": "Title: Ours\nAll of our tapes." },
    }).build();
    expect([status, titles.map(({ name }) => name)]).toEqual([0, ["d", "One", "Three"]]);
    expect(stderr.match(/\w+\.txt is not used/g)).toEqual(["d.txt is not used"]);
  });

  it("are named with their line, and cost no title", () => {
    const { status, stderr, titles, named } = club({
      "list.tap": LIST,
      "list.tap.txt": "title: Ours\n[INSTRUCT]\nkeys: 日\n[HANGMAN\nauthor: Ann\n",
      "blank.dsk": writeDisk(blankDisk()),
      "blank.dsk.txt": "year: 1987\nmachine: 48\n",
    }).build();
    expect([status, titles.length, named("blank.dsk").machine]).toEqual([1, 4, "plus3"]);
    expect(["INSTRUCT", "HANGMAN"].map((name) => named(name).author)).toEqual([null, "Ann"]);
    expect(stderr.match(/\w+\.txt:\d: \w+ \w+/g)).toEqual([
      ...["dsk.txt:2: this file", "tap.txt:3: the keys", "tap.txt:4: a heading", "tap.txt:1: the title"],
    ]);
  });
});

describe("a rebuild", () => {
  it("takes no notes for a tape when a wildcard names both, and says when it replaces a changed page", () => {
    const { path, build, read } = club({ "empty.tap": "", "empty.tap.txt": "title: Lost" });
    build();
    writeFileSync(path("site/index.html"), "Ours.");
    const { stderr } = jszx("library", "build", path("club/*"), "-o", path("site"), "--title", "New");
    expect(JSON.parse(read("catalogue.json")).titles.map(({ name }) => name)).toEqual(["Lost"]);
    expect(stderr).toMatch(/index\.html had been changed since the last build, and was replaced\.\n$/);
  });

  it("checks only what has changed, keeps addresses, and deletes only its own files", async () => {
    const [a, b, c] = await Promise.all(["a", "b", "c"].map((name) => program(name, `PRINT "${name}"`)));
    const { build, put, path } = club({ "a.tap": a, "b.tap": b, "more.zip": zipSync({ "one.tap": c }) });
    const first = build();
    expect(build().stdout).toContain("0 tapes checked, 0 files written, 0 removed");

    const beside = path(`site/titles/${first.named("b").id}/review.html`);
    writeFileSync(beside, "Ours.");
    rmSync(path("club/b.tap"));
    rmSync(path(`site/${first.named("c").screenshot}`));
    put("a.tap", await program("a", 'PRINT "mended"'));
    put("more.zip", zipSync({ "one.tap": c, "other.tap": await program("d", 'PRINT "d"') }));
    const second = build();
    expect(second.stdout).toContain("2 tapes checked");
    expect(["a", "c"].map((name) => second.named(name).page)).toEqual(["a", "c"].map((name) => first.named(name).page));
    expect(
      [beside, path(`site/${first.named("c").screenshot}`), path(`site/${first.named("b").page}`)].map(existsSync),
    ).toEqual([true, true, false]);

    mkdirSync(path("club/moved"));
    renameSync(path("club/more.zip"), path("club/moved/more.zip"));
    const third = build();
    expect([third.stdout.includes("0 tapes checked"), third.named("d").sources]).toEqual([
      true,
      ["moved/more.zip/other.tap"],
    ]);
  });

  it("does not overwrite another's file, or take its own site for tapes", async () => {
    const { build, path, read } = club({ "a.tap": await program("a", "PRINT 1") });
    mkdirSync(path("site"));
    writeFileSync(path("site/index.html"), "Ours.");
    expect(build()).toMatchObject({ status: 2, stderr: expect.stringContaining("was not written by jszx") });
    expect([readdirSync(path("site")), read("index.html")]).toEqual([["index.html"], "Ours."]);

    for (const _ of [1, 2]) jszx("library", "build", path("club"), "-o", path("club/site"));
    expect(JSON.parse(readFileSync(path("club/site/catalogue.json"), "utf8")).titles).toMatchObject([
      { sources: ["a.tap"] },
    ]);
  });

  it("leaves the last site whole when it is killed, and can be run again", async () => {
    const { build, put, path, siteFiles } = club({ "a.tap": await program("a", "PRINT 1") });
    build();
    const published = () => [...siteFiles()].filter(([name]) => !name.startsWith(".jszx"));
    const before = published();
    put("b.tap", await program("b", "PRINT 2"));
    put("c.tap", await program("c", "PRINT 3"));
    // Reading a pipe that nobody writes to holds the build in its middle.
    await once(spawn("mkfifo", [path("pipe")]), "exit");
    const child = spawn(process.execPath, [
      "dist/cli.js",
      "library",
      "build",
      path("club"),
      path("pipe"),
      "-o",
      path("site"),
    ]);
    const ended = once(child, "exit");
    await vi.waitUntil(() => existsSync(path("site/.jszx/lock")), { timeout: 30_000 });
    expect(build().stderr).toContain("Another build is writing");
    child.kill("SIGKILL");
    await ended;
    expect(published()).toEqual(before);
    expect(build().titles.map(({ name }) => name)).toEqual(["a", "b", "c"]);
  });
});
