import type { Run } from "../../schema/run.ts";
import { CommandError, codeOf } from "../errors.ts";
import { listRunIds, RunFolder } from "./folder.ts";

/** The runs that were measured on a machine, the latest first. One that cannot be read is passed over. */
export function* runsOfMachine(machine: string): Generator<Run> {
  for (const id of listRunIds().reverse()) {
    try {
      const folder = RunFolder.open(id);
      if (folder.header.origin === "measured" && folder.header.machine === machine) yield folder.read();
    } catch (error) {
      if (!(error instanceof CommandError) && codeOf(error) === undefined) throw error;
    }
  }
}
