import type { Origin, Payload } from "./bundle.ts";
import { usedGpus } from "./cell.ts";
import { isCustom } from "./identifiers.ts";
import { CPU_BACKEND, type Result, type Settings } from "./result.ts";

/** What one run on one machine found for a stack and workload, with one choice of settings. */
export interface Ballot {
  submitter: string;
  machine: string;
  origin: Origin;
  run: string;
  time: string;
  settings: Settings;
  passed: boolean;
  checked: boolean;
  factors: Record<string, string>;
}

/** Why a result is listed without voting. */
export const ABSTENTIONS = {
  "not-an-outcome": "Only a pass or a fail says something about the stack.",
  custom: "The stack, workload or a setting is the submitter's own, so nobody else can repeat it.",
  "build-failed": "The stack did not build, so it never ran.",
  "no-gpu": "A GPU stack ran without a known GPU.",
  "mixed-gpus": "It ran on GPUs of different models.",
  "not-standard": "Only a workload's standard check votes.",
  "shortened-timeout": "The timeout was shorter than the standard one.",
  unchecked: "The output was not checked.",
  unexplained: "An imported failure votes only with a known cause other than lack of memory.",
} as const;
export type Abstention = keyof typeof ABSTENTIONS;

/** Says why a result does not count towards a verdict, or null where it does. */
export function findAbstention(
  result: Result,
  { origin, setup }: Pick<Payload, "origin" | "setup">,
): Abstention | null {
  if (result.status !== "pass" && result.status !== "fail") return "not-an-outcome";
  if ([result.stack, result.workload, ...Object.values(result.settings)].some(isCustom)) return "custom";
  if (result.failure?.stage === "build") return "build-failed";
  const models = new Set(usedGpus(result, setup).map((gpu) => `${gpu.pciId} ${gpu.computeUnits}`));
  if (result.backend !== CPU_BACKEND && models.size === 0) return "no-gpu";
  if (models.size > 1) return "mixed-gpus";
  if (origin !== "measured") {
    return ["unknown", "out-of-memory"].includes(result.failure?.category ?? "") ? "unexplained" : null;
  }
  if (result.phase !== "check" || !result.standardParams) return "not-standard";
  if (result.timeoutShortened) return "shortened-timeout";
  return result.status === "pass" && !result.checked ? "unchecked" : null;
}
