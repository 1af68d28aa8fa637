import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { program } from "../check/programs.ts";
import { bytes, file, filler, standard, tap, text, tone, tzx } from "../tape/make.ts";
import { jszx, scratch } from "./jszx.ts";

const game = tap(...program("game", ["GO TO 10"]));
const code = file(3, "code", filler(100), 30_000);

function folderOf(files) {
  const at = scratch();
  for (const [name, contents] of Object.entries(files)) writeFileSync(at(name), contents);
  return at;
}

describe("tape list", () => {
  test("JSON has the format, every block, the files and the findings", async () => {
    const at = folderOf({ "a.tap": tzx(text("Side A"), ...code.map((block) => standard(block))) });
    const { stdout, status } = await jszx("tape", "list", at("a.tap"), "--json");
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({
      format: "tzx",
      blocks: [{ block: 1, kind: "text", offset: 10 }, { length: 19 }, { length: 102 }],
      files: [{ name: "code", type: "code", length: 100, address: 30_000, health: "good" }],
      findings: [],
    });
  });

  test("a damaged tape lists, with its finding and status 1", async () => {
    const at = folderOf({ "a.tap": tap(...code).subarray(0, -11) });
    expect(await jszx("tape", "list", at("a.tap"))).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("ends after 90 of 100 bytes"),
    });
  });

  test("a ZIP gives its first tape and names the others, which --entry chooses", async () => {
    const at = folderOf({ "a.zip": zipSync({ "one.tap": game, "b/two.tap": tap(...code) }) });
    expect(await jszx("tape", "list", at("a.zip"))).toMatchObject({
      stdout: expect.stringContaining("game"),
      stderr: expect.stringContaining("b/two.tap"),
    });
    expect((await jszx("tape", "list", at("a.zip"), "--entry", "two.tap")).stdout).toContain("Code at 30000");
  });

  test.each([
    ["empty.tap", "empty"],
    ["words.tap", "not a tape"],
    ["none.tap", "no such file"],
    ["", "folder"],
  ])("%j gets one line and status 2", async (name, cause) => {
    const at = folderOf({ "empty.tap": "", "words.tap": "Dear editor" });
    expect(await jszx("tape", "list", at(name))).toEqual({
      stdout: "",
      status: 2,
      stderr: expect.stringMatching(`^jszx: .*${cause}.*\n$`),
    });
  });
});

describe("tape convert", () => {
  test("a tape goes through every format and comes back the same", async () => {
    const at = folderOf({ "a.tap": game });
    const names = ["a.tap", "a.TZX", "a.pzx", "a.wav", "b.tap"];
    for (let i = 1; i < names.length; i++) {
      expect(await jszx("tape", "convert", at(names[i - 1]), at(names[i]))).toEqual({
        stdout: "",
        stderr: "",
        status: 0,
      });
    }
    expect(new Uint8Array(readFileSync(at("b.tap")))).toEqual(game);
  });

  test("what is lost is said", async () => {
    const at = folderOf({ "a.tzx": tzx(standard(code[1]), tone(500, 9)) });
    expect((await jszx("tape", "convert", at("a.tzx"), at("a.tap"))).stderr).toContain(
      "TAP cannot hold a custom signal (block 2)",
    );
  });

  test("the input is never overwritten, and a refusal leaves no output", async () => {
    const at = folderOf({ "a.tap": game, "tone.tzx": tzx(tone(500, 9)) });
    symlinkSync(at("a.tap"), at("link.tzx"));
    for (const [from, to] of [
      ["a.tap", "a.tap"],
      ["a.tap", "link.tzx"],
      ["a.tap", "a.mp3"],
      ["tone.tzx", "b.tap"],
    ]) {
      expect((await jszx("tape", "convert", at(from), at(to))).status).toBe(2);
    }
    expect([readdirSync(at()).sort(), new Uint8Array(readFileSync(at("a.tap")))]).toEqual([
      ["a.tap", "link.tzx", "tone.tzx"],
      game,
    ]);
  });
});

describe("tape check", () => {
  test("folders and ZIPs are walked in order, past bad files, and names stay text in the report", async () => {
    const zip = zipSync({ "readme.txt": bytes("Hello"), "../<img src=x>.tap": tap(...program("<b>&", ["RETURN"])) });
    const at = folderOf({ "a.tap": "", "b.zip": zip, "c.zip": zip.subarray(0, 20), "notes.txt": "Hello" });
    mkdirSync(at("d"));
    writeFileSync(at("d/misnamed.dat"), game);
    symlinkSync(at(), at("d/round"));

    const { stdout, status } = await jszx("tape", "check", at(), "--json", "--html", at("report.html"));
    expect(JSON.parse(stdout)).toMatchObject([
      { path: at("a.tap"), program: null, verdict: "unreadable", reason: "The file is empty." },
      { path: `${at("b.zip")}/../<img src=x>.tap`, program: "<b>&", machine: "48", verdict: "report" },
      { path: at("c.zip"), verdict: "unreadable" },
      { path: at("d/misnamed.dat"), program: "game", verdict: "runs" },
    ]);
    expect(status).toBe(1);
    const html = readFileSync(at("report.html"), "utf8");
    expect(html.match(/src=.{0,22}/g).filter((each) => !each.startsWith("src=x&gt;"))).toEqual(
      Array(2).fill('src="data:image/png;base64'),
    );
    expect(html).not.toMatch(/<b>&|<img src=x|<script/);
  });

  test("a folder with no tape, and a report that would replace one, are refused", async () => {
    const at = folderOf({ "a.dat": game });
    mkdirSync(at("empty"));
    expect(await jszx("tape", "check", at("empty"))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("no tape"),
    });
    expect(await jszx("tape", "check", at(), "--html", at("a.dat"))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("is a tape"),
    });
  });
});
