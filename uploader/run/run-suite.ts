import { unique } from "../../schema/collections.ts";
import { toTimestamp } from "../../schema/identifiers.ts";
import { checkEngineChoice, type EngineSearch, findEngine } from "../engine/connect.ts";
import { removeOrphans } from "../engine/containers.ts";
import { CommandError, Interrupt } from "../errors.ts";
import type { Case } from "../plan/cases.ts";
import { assertIsThisMachine, type Plan } from "../plan/plan.ts";
import { isOnHost } from "../plan/stack.ts";
import { isLocked, type Release, tryLock } from "../state/lock.ts";
import { tell } from "../terminal/output.ts";

import { agreeOnDownloads, likeliestFirst } from "./agenda.ts";
import type { RunFolder } from "./folder.ts";
import { KernelLog } from "./kernel-log.ts";
import { runCases } from "./loop.ts";
import { findNeeds } from "./needs.ts";
import { Preparer } from "./prepare.ts";
import { startRunFolder } from "./provenance.ts";
import { settleInterrupted } from "./resume.ts";
import { openSession } from "./session.ts";

export interface RunOptions {
  engine: string;
  yes?: boolean;
  /** Seconds. */
  maxTime?: number;
  afterReboot?: string;
  signal: AbortSignal;
}

/** Why a run ended before its last case. */
export type StopReason = "interrupted" | "max-time" | "gpu-unhealthy";

export interface RunEnd {
  folder: RunFolder;
  stopped: StopReason | null;
}

class OutOfTime extends Error {}

/** Runs a plan into a new folder, or on into the folder of an earlier attempt. */
export async function runPlan(plan: Plan, options: RunOptions, resumed?: RunFolder): Promise<RunEnd> {
  assertIsThisMachine(plan);
  if (resumed?.read().complete) {
    tell(`Run ${resumed.header.id} is complete, so there is nothing to resume.`);
    return { folder: resumed, stopped: null };
  }
  const locks: Release[] = [];
  const search = await findEngineFor(plan, options.engine);
  const { engine } = search;
  try {
    if (resumed) locks.push(await claim(`run/${resumed.header.id}`, `Run ${resumed.header.id} is still running.`));
    for (const gpu of unique(plan.cases.flatMap(({ gpus, skip }) => (skip ? [] : gpus)))) {
      const name = `gpu/${plan.setup.gpus[gpu]?.address ?? gpu}`;
      locks.push(
        await claim(name, `Another run is using GPU ${gpu}. Wait for it to end, or choose other GPUs in the suite.`),
      );
    }
    if (engine) await removeOrphans(engine, async (id) => id !== resumed?.header.id && (await isLocked(`run/${id}`)));
    if (resumed) await settleInterrupted(resumed, plan, options.afterReboot);

    const needs = await findNeeds(
      plan.cases.filter(({ stack }) => engine || isOnHost(stack)),
      engine,
    );
    const ordered = plan.scope.untilWorking ? likeliestFirst(plan, needs) : plan.cases;
    const cases = await agreeOnDownloads(ordered, needs, engine, options.yes ?? false);

    const folder = resumed ?? (await startRunFolder(plan, engine));
    if (!resumed) locks.push(await claim(`run/${folder.header.id}`, "Another run took this run's ID. Try again."));
    return { folder, stopped: await runInFolder(plan, cases, folder, search, options) };
  } finally {
    await engine?.close();
    for (const release of locks) release();
  }
}

/** Starts no engine for a plan that needs none. */
export function findEngineFor({ cases }: Plan, choice: string): Promise<EngineSearch> {
  checkEngineChoice(choice);
  return findEngine(cases.some(({ stack, skip }) => !skip && !isOnHost(stack)) ? choice : "none");
}

async function claim(name: string, refusal: string): Promise<Release> {
  const release = await tryLock(name);
  if (!release) throw new CommandError(refusal);
  return release;
}

async function runInFolder(
  plan: Plan,
  cases: Case[],
  folder: RunFolder,
  search: EngineSearch,
  options: RunOptions,
): Promise<StopReason | null> {
  const session = openSession(plan, { folder: folder.path, owner: folder.header.id }, search, options.signal);
  const deadline = options.maxTime && setTimeout(() => session.stop.abort(new OutOfTime()), options.maxTime * 1000);
  const tools = { session, preparer: new Preparer(session), kernelLog: new KernelLog(plan.system) };
  try {
    const wedged = await runCases(tools, folder, cases, plan.scope.untilWorking);
    if (wedged.length > 0) return "gpu-unhealthy";
    folder.append({ event: "completed", time: toTimestamp(new Date()) });
    return null;
  } catch (error) {
    session.progress.end();
    if (error instanceof Interrupt || error instanceof OutOfTime) {
      // Without this, a reboot before the resume would look like a crash of the case that was running.
      folder.append({ event: "stopped", time: toTimestamp(new Date()) });
      return error instanceof Interrupt ? "interrupted" : "max-time";
    }
    tell(`The finished results are kept. Go on with: knowngood run --resume ${folder.header.id}`);
    throw error;
  } finally {
    clearTimeout(deadline);
    tools.kernelLog.close();
  }
}
