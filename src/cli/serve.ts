import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { JszxError } from "../index.ts";
import { wholeNumber } from "./options.ts";
import { examples, note, print } from "./terminal.ts";

export function register(program: Command): void {
  program
    .command("serve")
    .summary("serve the page, or a library's site, on this computer")
    .description("Serves the page on loopback, with the file in its deck, and prints the address.")
    .argument("[file]", "a tape, snapshot or listing for the page to open; or a site's folder, to preview it")
    .option("--port <n>", "the port, or 0 for any; default: 1982, or the next that is free", wholeNumber(0, 65_535))
    .addHelpText("after", examples("jszx serve game.tzx --port 8080", "jszx serve site"))
    .action(async (path: string | undefined, { port }: { port?: number }): Promise<void> => {
      const [{ builtFolder }, { servePage }] = await Promise.all([import("./package-files.ts"), import("./server.ts")]);
      const isSite = path !== undefined && existsSync(path) && statSync(path).isDirectory();
      if (isSite && !existsSync(join(path, "index.html"))) {
        throw new JszxError(`${path} is a folder with no index.html. Make a site of it with "jszx library build".`);
      }
      const { address } = await (isSite ? servePage(path, undefined, port) : servePage(builtFolder("web"), path, port));
      print(address);
      note("Open that address in a browser. Ctrl+C stops the server.");
    });
}
