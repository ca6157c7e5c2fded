import type { Command } from "commander";
import { findContributions } from "../../contribute/contribution.ts";
import { describeContributions } from "../../contribute/describe.ts";
import { EXIT, InputError } from "../../errors.ts";
import { HubClient } from "../../hub/client.ts";
import { listWaiting, sendWaiting } from "../../hub/outbox.ts";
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
    .option("--waiting", "send only what earlier uploads to this hub could not")
    .action(async (references: string[], options: JsonOption & { hub?: string; yes?: boolean; waiting?: boolean }) => {
      if (options.waiting && references.length > 0) throw new InputError("--waiting takes no runs or files.");
      const hub = new HubClient(options.hub);
      const wanted = references.length > 0 ? references : ["latest"];
      const uploads = await (options.waiting ? sendWaiting(hub) : publishAll(wanted, hub, options));
      const waiting = listWaiting(hub);
      if (options.waiting && waiting.length > 0) process.exitCode = EXIT.failed;
      const contributions = await findContributions(uploads, hub);
      answer(options, { uploads, waiting, contributions }, () =>
        uploads.length > 0
          ? [...describeReceipts(uploads), ...describeContributions(contributions)]
          : ["Nothing was sent."],
      );
    });
}
