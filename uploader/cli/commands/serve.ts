import type { Command } from "commander";
import { type ServeOptions, startHub } from "../../hub/serve.ts";
import { untilInterrupted, watchInterrupts } from "../../terminal/interrupt.ts";
import { answer } from "../../terminal/output.ts";
import { printable } from "../../terminal/text.ts";
import { defineCommand, type JsonOption, portOption } from "../options.ts";

export function register(program: Command): void {
  defineCommand(program, "serve", "run a hub on this machine", [
    "serve",
    "serve --host 0.0.0.0 --port 8080 --data /srv/knowngood",
  ])
    .addOption(portOption())
    .option("--host <address>", "the address to listen on (default: 127.0.0.1)")
    .option("--data <folder>", "where the hub keeps its database and bundles")
    .action(async (options: JsonOption & ServeOptions) => {
      const signal = watchInterrupts();
      const { url, data, stop } = await startHub(options);
      answer(options, { url, data }, () => [
        `The hub is at ${url}`,
        `Its data is in ${printable(data)}. Ctrl-C stops it.`,
      ]);
      await untilInterrupted(signal);
      await stop();
    });
}
