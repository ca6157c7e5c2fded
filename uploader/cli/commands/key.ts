import type { Command } from "commander";
import { loadKey } from "../../bundle/key.ts";
import { answer, table } from "../../terminal/output.ts";
import { printable } from "../../terminal/text.ts";
import { defineCommand, type JsonOption } from "../options.ts";

export function register(program: Command): void {
  defineCommand(program, "key", "show your public signing key, and make the key on first use", ["key --json"]).action(
    (options: JsonOption) => {
      const { publicKey, path } = loadKey();
      answer(options, { publicKey, path }, () => [
        ...table(
          [],
          [
            ["Public key", publicKey],
            ["Secret in", printable(path)],
          ],
        ),
        "Back that file up, and copy it to your other machines to submit as one.",
      ]);
    },
  );
}
