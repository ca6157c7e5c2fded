import { describeRecord, groupBy } from "../../schema/collections.ts";
import { isDecided } from "../../schema/findings/outcomes.ts";
import type { LocalSetup, Run } from "../../schema/run.ts";
import { plural } from "../../web/format.ts";
import { isSelected } from "../plan/case.ts";
import { expectationsOf, type HardwareChoice } from "../plan/hardware.ts";
import type { Plan } from "../plan/plan.ts";

/** What a node should have and lacks: GPUs, links, and results of the suite's required cases. */
export function findMissing(run: Run, plan: Plan): string[] {
  return [...findMissingHardware(run.setup, plan.suite.hardware), ...findUnrun(run, plan)];
}

function findMissingHardware({ gpus, links }: LocalSetup, choice: HardwareChoice): string[] {
  if (gpus.length === 0) return ["No GPU was found."];
  return [...groupBy(gpus, ({ pciId }) => pciId).values()].flatMap((alike) => {
    const { gpusPerNode = 0, peaks } = expectationsOf(alike[0], choice);
    const working = alike.filter(({ ordinal }) => ordinal !== null);
    const counts = working.map((gpu) => {
      const index = gpus.indexOf(gpu);
      return {
        index,
        count: links.filter(({ from, to, type }) => type === "xgmi" && to !== null && [from, to].includes(index))
          .length,
      };
    });
    // Where bridges are optional, a GPU is held against its siblings. A missing GPU is named once, not as seven links.
    const mesh =
      gpusPerNode > 0 && alike[0].vendor === "amd" ? Math.min(peaks.links?.count ?? 0, working.length - 1) : 0;
    const expected = Math.max(mesh, ...counts.map(({ count }) => count));
    return [
      ...(alike.length < gpusPerNode ? [`${plural(alike.length, "GPU")} found, and ${gpusPerNode} expected.`] : []),
      ...alike
        .filter(({ ordinal }) => ordinal === null)
        .map((gpu) => `GPU ${gpus.indexOf(gpu)} has no working driver.`),
      ...counts
        .filter(({ count }) => count < expected)
        .map(({ index, count }) => `GPU ${index} has ${count} of ${expected} xGMI links.`),
    ];
  });
}

/** A required case must have passed or failed on every GPU. One between GPUs is excused where there is only one. */
function findUnrun({ results, setup }: Run, { suite, cases }: Plan): string[] {
  const decided = new Set(results.filter(isDecided).map((result) => result.case));
  return suite.required.flatMap((selection) => {
    const matching = cases.filter((planned) => isSelected(planned, selection));
    if (setup.gpus.length === 1 && matching.length > 0 && matching.every(({ workload }) => workload.distributed))
      return [];
    const ran = matching.filter(({ id }) => decided.has(id));
    const usesGpus = matching.some(({ stack }) => stack.backend !== "cpu");
    const without = usesGpus ? [...setup.gpus.keys()].filter((gpu) => !ran.some(({ gpus }) => gpus.includes(gpu))) : [];
    if (ran.length > 0 && without.length === 0) return [];
    return [
      `The required case ${describeRecord(selection)} did not run${ran.length > 0 ? ` on GPU ${without.join(",")}` : ""}.`,
    ];
  });
}
