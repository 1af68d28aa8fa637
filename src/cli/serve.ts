import type { Command } from "commander";
import { wholeNumber } from "./options.ts";
import { examples, note, print } from "./terminal.ts";

export function register(program: Command): void {
  program
    .command("serve")
    .summary("serve the page on this computer")
    .description("Serves the page on loopback, with the file in its deck, and prints the address.")
    .argument("[file]", "a tape, snapshot or listing for the page to open")
    .option("--port <n>", "the port, or 0 for any; default: 1982, or the next that is free", wholeNumber(0, 65_535))
    .addHelpText("after", examples("jszx serve game.tzx --port 8080"))
    .action(async (file: string | undefined, options: { port?: number }): Promise<void> => {
      const { findPage, servePage } = await import("./server.ts");
      const { address } = await servePage(findPage(), file, options.port);
      print(address);
      note("Open that address in a browser. Ctrl+C stops the server.");
    });
}
