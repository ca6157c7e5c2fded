import type { Command } from "commander";
import { HubClient } from "../../hub/client.ts";
import { describeReceipts, publishAll } from "../../hub/publish.ts";
import { answer } from "../../terminal/output.ts";
import { defineCommand, hubOption, type JsonOption, yesOption } from "../options.ts";

export function register(program: Command): void {
  defineCommand(program, "upload [runs-or-files...]", "send runs (default: the latest) or bundle files to a hub", [
    "upload --hub http://localhost:8787",
    "upload /media/stick/*.bundle.json --yes",
  ])
    .addOption(hubOption())
    .addOption(yesOption("the first upload to a remote hub"))
    .action(async (references: string[], options: JsonOption & { hub?: string; yes?: boolean }) => {
      const uploads = await publishAll(
        references.length > 0 ? references : ["latest"],
        new HubClient(options.hub),
        options,
      );
      answer(options, { uploads }, () => describeReceipts(uploads));
    });
}
