import { setTimeout as sleep } from "node:timers/promises";
import type { Case } from "../plan/cases.ts";
import { isGpuFault } from "../profiles/failures.ts";
import { type Execution, runCase, type Tools } from "./case.ts";

/** The driver may need this long to reset a GPU. */
const RESET_WAITS_SECONDS = [0, 2, 8];

/**
 * Keeps a wedged GPU from condemning the stacks that follow the one that wedged it. After a fault, the quickest case
 * that has passed on that GPU is run again. Where none has, the GPU is in doubt until one does.
 */
export class GpuHealth {
  private readonly canaries = new Map<number, { planned: Case; seconds: number }>();
  private readonly doubts = new Map<number, Case>();

  constructor(private readonly tools: Tools) {}

  /** The case whose fault may have left this one's GPU unusable. */
  doubtAbout({ gpu }: Case): Case | undefined {
    return gpu === null ? undefined : this.doubts.get(gpu);
  }

  /** Takes in a case's outcome. False where its GPU has stopped working. */
  async review(planned: Case, { outcome, facts, stuck }: Execution): Promise<boolean> {
    const { gpu } = planned;
    if (gpu === null) return true;
    const canary = this.canaries.get(gpu);
    if (outcome.status === "pass") {
      const seconds = facts.seconds ?? 0;
      // A user's command that checks nothing may never have touched the GPU.
      if (outcome.measurements.some(({ check }) => check === "none")) return true;
      if (!canary || seconds < canary.seconds) this.canaries.set(gpu, { planned, seconds });
      this.doubts.delete(gpu);
      return true;
    }
    if (stuck) return false;
    if (
      outcome.status !== "fail" ||
      !["run", "check"].includes(outcome.failure.stage) ||
      !isGpuFault(outcome.failure.category)
    )
      return true;
    if (canary) return this.passesAgain(canary.planned, canary.seconds);
    if (!this.doubts.has(gpu)) this.doubts.set(gpu, planned);
    return true;
  }

  private async passesAgain(planned: Case, seconds: number): Promise<boolean> {
    const { session } = this.tools;
    const timeoutSeconds = Math.min(planned.timeoutSeconds, 60 + 5 * seconds);
    for (const wait of RESET_WAITS_SECONDS) {
      await sleep(wait * 1000);
      session.progress.begin(`checking GPU ${planned.gpu} with ${planned.workload.id} on ${planned.stack.id}`);
      const { outcome, stuck } = await runCase(
        this.tools,
        { ...planned, id: `${planned.id}-health`, timeoutSeconds },
        () => undefined,
      );
      session.progress.end();
      if (outcome.status === "pass" || stuck) return !stuck;
    }
    return false;
  }
}
