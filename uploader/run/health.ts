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
  doubtAbout({ gpus }: Case): Case | undefined {
    return gpus.map((gpu) => this.doubts.get(gpu)).find(Boolean);
  }

  /** Takes in a case's outcome, and gives those of its GPUs that have stopped working. */
  async review(planned: Case, { outcome, facts, stuck }: Execution): Promise<number[]> {
    if (stuck) return planned.gpus;
    // A user's command that checks nothing may never have touched the GPU.
    if (outcome.status === "pass" && outcome.measurements.some(({ check }) => check === "pass")) {
      const seconds = facts.seconds ?? 0;
      for (const gpu of planned.gpus) {
        if (seconds < (this.canaries.get(gpu)?.seconds ?? Number.POSITIVE_INFINITY))
          this.canaries.set(gpu, { planned, seconds });
        this.doubts.delete(gpu);
      }
    }
    if (outcome.status !== "fail" || outcome.failure.stage === "build" || !isGpuFault(outcome.failure.category))
      return [];
    const wedged: number[] = [];
    for (const gpu of planned.gpus) {
      const canary = this.canaries.get(gpu);
      if (!canary) this.doubts.set(gpu, this.doubts.get(gpu) ?? planned);
      else if (!(await this.passesAgain(canary.planned, canary.seconds))) wedged.push(gpu);
    }
    return wedged;
  }

  private async passesAgain(planned: Case, seconds: number): Promise<boolean> {
    const { session } = this.tools;
    const timeoutSeconds = Math.min(planned.timeoutSeconds, 60 + 5 * seconds);
    for (const wait of RESET_WAITS_SECONDS) {
      await sleep(wait * 1000);
      session.progress.begin(
        `checking GPU ${planned.gpus.join(",")} with ${planned.workload.id} on ${planned.stack.id}`,
      );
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
