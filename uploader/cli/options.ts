import { type Command, InvalidArgumentError, Option } from "commander";

export interface JsonOption {
  json?: boolean;
}

/** Starts a command with what all of them have: --json, and examples in its help. */
export function defineCommand(parent: Command, usage: string, summary: string, examples: string[]): Command {
  return parent
    .command(usage)
    .description(summary)
    .option("--json", "print JSON on stdout; progress goes to stderr")
    .addHelpText("after", `\nExamples:\n${examples.map((example) => `  knowngood ${example}`).join("\n")}`);
}

export function engineOption(): Option {
  return new Option("--engine <engine>", "auto, podman, docker, none, or the path of an engine's socket")
    .env("KNOWNGOOD_ENGINE")
    .default("auto");
}

export function hubOption(): Option {
  return new Option("--hub <url>", "the hub's address").env("KNOWNGOOD_HUB");
}

export function yesOption(what: string): Option {
  return new Option("-y, --yes", `do not ask before ${what}`);
}

export function portOption(): Option {
  return new Option(
    "--port <number>",
    "0 takes any free port (default: 8787, or a free one where that is taken)",
  ).argParser((text) => {
    if (!/^\d{1,5}$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError("Expected 0 to 65535.");
    return Number(text);
  });
}
