import type { Command } from "commander";
import { describeExamination } from "../../doctor/describe.ts";
import { examine } from "../../doctor/examine.ts";
import { Sysroot } from "../../fingerprint/sysroot.ts";
import { answer } from "../../terminal/output.ts";
import { defineCommand, engineOption, type JsonOption } from "../options.ts";

export function register(program: Command): void {
  defineCommand(program, "doctor", "show this machine's setup, and what stands in the way of a run", [
    "doctor",
    "doctor --sysroot /mnt/other-system --json",
  ])
    .option("--sysroot <folder>", "read /sys, /proc, /etc and the package database under this folder")
    .addOption(engineOption())
    .action(async (options: JsonOption & { sysroot?: string; engine: string }) => {
      const examination = await examine(new Sysroot(options.sysroot), options.engine);
      answer(options, examination, () => describeExamination(examination));
    });
}
