import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { ROOT } from "./cli.ts";

/** Every command of the CLI, in this process. */
export async function loadProgram(): Promise<Command> {
  const program = new Command("knowngood").exitOverride().configureOutput({ writeErr: () => undefined });
  const folder = join(ROOT, "uploader/cli/commands");
  for (const file of readdirSync(folder)) (await import(join(folder, file))).register(program);
  return program;
}

export function everyCommand(parent: Command): Command[] {
  return parent.commands.flatMap((command) => [command, ...everyCommand(command)]);
}

/** The words that lead to a command. */
export function wordsOf(command: Command): string[] {
  return command.parent ? [...wordsOf(command.parent), command.name()] : [];
}

/** The arguments that a shell would pass, up to a pipe, a redirection or a comment. */
export function toArguments(example: string): string[] {
  const words = example.match(/(?:'[^']*'|"[^"]*"|[^\s'"])+/g) ?? [];
  const end = words.findIndex((word) => /^([|<>&#]|2>)/.test(word));
  return words
    .slice(0, end < 0 ? undefined : end)
    .map((word) => (["KEY", "ID"].includes(word) ? "a".repeat(64) : word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2")));
}
