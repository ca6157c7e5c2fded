import type { Params } from "../../schema/result.ts";
import { type Mistake, suggest } from "../profiles/yaml.ts";
import { commandWorkload } from "../workloads/command.ts";
import { WORKLOADS } from "../workloads/index.ts";
import type { Workload } from "../workloads/workload.ts";
import { matchesGlob } from "./glob.ts";
import type { WorkloadEntry } from "./suite-format.ts";

/** A workload as a suite lists it. */
export interface ChosenWorkload {
  workload: Workload;
  params: Params;
  timeout: number | undefined;
}

export function resolveWorkloads(
  entries: (string | WorkloadEntry)[],
  folder: string,
  mistakes: Mistake[],
): ChosenWorkload[] {
  const ownIds = new Set<string>();
  return entries.flatMap((given, index) => {
    const {
      id,
      params = {},
      timeout,
      command,
      ...rest
    }: WorkloadEntry = typeof given === "string" ? { id: given } : given;
    const refuse = (message: string): [] => {
      mistakes.push({ path: ["workloads", index], message });
      return [];
    };
    const shipped = WORKLOADS.filter((workload) => matchesGlob(workload.id, id));
    if (command === undefined) {
      const names = WORKLOADS.map((workload) => workload.id);
      if (shipped.length === 0)
        return refuse(`unknown workload "${id}". ${suggest(id, names)} One of your own needs a command.`);
      const [stray] = Object.keys(rest);
      return stray
        ? refuse(`${stray} goes with a command of your own.`)
        : shipped.map((workload) => ({ workload, params, timeout }));
    }
    if (shipped.length > 0 || ownIds.has(id))
      return refuse(`another workload is named "${id}". Give yours its own id.`);
    if (rest.protocol && (rest.metrics || rest.check))
      return refuse("with protocol, the command gives its own metrics and check.");
    ownIds.add(id);
    return [{ workload: commandWorkload(id, { command, ...rest }, folder), params, timeout }];
  });
}
