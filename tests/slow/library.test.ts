import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../cli/jszx.ts";
import { lacksShared, shared } from "../needs.ts";
import { install } from "../packed.ts";

const CORPUS = "corpus/timex-tapes.zip";

test.skipIf(lacksShared(CORPUS))(
  "the Timex corpus and the LIST tape build with one command from the packed package",
  () => {
    const path = scratch();
    install(path);
    const args = ["library", "build", shared(CORPUS), "node_modules/jszx/tapes/list-3.5.tzx", "-o", "site"];
    execFileSync("node_modules/.bin/jszx", args, { cwd: path("project"), stdio: "pipe" });
    const inSite = (name) => path(`project/site/${name}`);
    const { titles } = JSON.parse(readFileSync(inSite("catalogue.json"), "utf8"));
    expect(new Set(titles.flatMap(({ sources }) => sources)).size).toBe(35 + 1);
    expect(titles.find(({ sources }) => sources[0].endsWith("/Chessplayer.tap"))).toMatchObject({
      machine: "ts2068",
      verdict: "runs",
    });
    const wanted = titles.flatMap(({ page, tape, screenshot, verdict }) =>
      verdict === "damaged" ? [page, tape] : [page, tape, screenshot],
    );
    expect(
      [...wanted, "player/embed.js", "assets/site.css", "assets/wall.js"].filter((name) => !existsSync(inSite(name))),
    ).toEqual([]);
  },
);
