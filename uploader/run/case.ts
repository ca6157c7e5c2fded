import { existsSync } from "node:fs";
import { type Seat, takeSeat } from "../cluster/seat.ts";
import { findDeviceObstacle } from "../doctor/devices.ts";
import { ask } from "../engine/connect.ts";
import { CommandError, messageOf } from "../errors.ts";
import type { Job } from "../execute/executor.ts";
import { type Case, gpusOf } from "../plan/cases.ts";
import { isOnHost } from "../plan/stack.ts";
import { type Watched, watchGpus } from "../sensors/watch.ts";
import { effectiveSettings, jobFor } from "./job.ts";
import { KernelLog } from "./kernel-log.ts";
import type { CaseLog } from "./log.ts";
import { obtainModel, skipWithoutToken } from "./models.ts";
import { failedWith, judgeExecution, type Outcome } from "./outcome.ts";
import { checkRuntime, Preparer, type Ready } from "./prepare.ts";
import { withProfiler } from "./profiler.ts";
import type { Facts } from "./results.ts";
import { describeJob, runJob, type Session, withLog } from "./session.ts";

export interface Execution {
  outcome: Outcome;
  facts: Facts;
  /** The program outlived SIGKILL. */
  stuck?: boolean;
}

export interface Tools {
  session: Session;
  preparer: Preparer;
  kernelLog: KernelLog;
}

export function openTools(session: Session): Tools {
  return { session, preparer: new Preparer(session), kernelLog: new KernelLog(session.system) };
}

/** Called just before the GPU is used. */
export type OnStart = (facts: Required<Pick<Facts, "stackVersion" | "settings" | "observed" | "log">>) => void;

/** Prepares and runs one case. Only what stops the whole run is thrown. */
export function runCase(tools: Tools, planned: Case, onStart: OnStart, seat?: Seat): Promise<Execution> {
  return whenReady(tools, planned, (ready) => execute(tools, planned, ready, onStart, seat));
}

/** Gets a case ready without running it. Gives what stands in its way, if anything. */
export function prepareCase(tools: Tools, planned: Case): Promise<Execution | undefined> {
  return whenReady(tools, planned, async () => undefined);
}

async function whenReady<Value>(
  tools: Tools,
  planned: Case,
  work: (ready: Ready) => Promise<Value>,
): Promise<Execution | Value> {
  if (planned.skip) return { outcome: { status: "skip", skip: planned.skip }, facts: {} };
  const barred = skipWithoutToken(planned);
  if (barred) return { outcome: barred, facts: {} };
  try {
    const prepared = await tools.preparer.prepare(planned);
    return "outcome" in prepared ? prepared : await work(prepared);
  } catch (error) {
    tools.session.stop.signal.throwIfAborted();
    if (error instanceof CommandError || isOnHost(planned.stack) || !(await isEngineAnswer(tools.session, error)))
      throw error;
    const isMissing = /executable file.* not found|no such file or directory.*OCI not found/i.test(messageOf(error));
    const category = isMissing ? "missing-program" : "engine-failure";
    return { outcome: failedWith({ stage: "start", category, message: messageOf(error).slice(0, 400) }), facts: {} };
  }
}

/** An engine that refuses one container is still there for the next. One that is gone stops the run. */
async function isEngineAnswer({ containers }: Session, error: unknown): Promise<boolean> {
  if (!("engine" in containers) || !(error instanceof Error) || "path" in error) return false;
  try {
    await ask(containers.engine.client, "/_ping");
    return true;
  } catch {
    throw new CommandError(`The container engine stopped answering (${error.message}). Start it again.`);
  }
}

async function execute(
  { session, kernelLog }: Tools,
  planned: Case,
  ready: Ready,
  onStart: OnStart,
  seat: Seat | undefined,
): Promise<Execution> {
  const { stack, workload } = planned;
  const gpus = gpusOf(planned, session.setup);
  const known = { ...ready.facts, settings: effectiveSettings(planned, ready.inheritedEnv) };
  const model = await obtainModel(session, planned);
  if (model && "failure" in model) return { outcome: model, facts: known };
  const { job: alone, context } = jobFor(planned, { ...ready, model }, session);
  const job = seat ? takeSeat(alone, seat, gpus[0], session) : alone;

  const missing = job.devices.find(({ source }) => !existsSync(source));
  if (missing) return { outcome: deviceError(session, job), facts: known };

  const reader = workload.reader(context);
  const secrets = job.secrets.flatMap((name) => process.env[name] ?? []);
  return withLog(session, `${workload.id}-${stack.id}-${planned.id}`, { onLine: reader.line, secrets }, async (log) => {
    const wrapped = await withProfiler(session, ready.executor, planned, job, log);
    if ("skip" in wrapped) return { outcome: wrapped, facts: known };
    session.progress.step("running");
    onStart({ ...known, log: log.name });
    if (gpus.length > 0) kernelLog.take();
    const stopWatching = await watchGpus(gpus, session.system);
    const began = performance.now();
    let watched: Watched = {};
    const exit = await runJob(session, ready.executor, wrapped, log).finally(() => {
      watched = stopWatching();
    });
    const seconds = Math.round(performance.now() - began) / 1000;
    // Ranks that share a GPU keep it busy for each other.
    if (seat?.sharesGpus && watched.conditions) watched.conditions.busy = true;
    const reading = reader.finish();
    for (const line of gpus.length > 0 ? kernelLog.take() : []) log.output("stderr", Buffer.from(`[kernel] ${line}\n`));

    const judged = judgeExecution(exit, reading, log.classifier, {
      backend: stack.backend,
      addresses: gpus.flatMap(({ address }) => address ?? []),
      driver: stack.expect["vulkan.driver"],
      needsProof: !workload.custom,
      timeoutSeconds: job.timeoutSeconds,
    });
    const isLockedOut =
      judged.status === "fail" && !exit.killedFor && !(await canOpenDevices(session, ready, job, log));
    const outcome = isLockedOut
      ? deviceError(session, job)
      : (checkRuntime(planned, { ...known.observed.versions, ...reading.versions }) ?? judged);
    const observed = {
      ...known.observed,
      versions: { ...known.observed.versions, ...reading.versions },
      gfxTargets: reading.gfxTargets.length > 0 ? reading.gfxTargets : known.observed.gfxTargets,
      device: reading.device?.name,
    };
    return {
      outcome,
      facts: { ...known, ...watched, observed, seconds, log: log.name, command: describeJob(session, job) },
      stuck: exit.stuck,
    };
  });
}

/** A missing permission looks just like a stack that cannot find the GPU, so it is tried where the case ran. */
async function canOpenDevices(session: Session, { executor }: Ready, job: Job, log: CaseLog): Promise<boolean> {
  if (job.devices.length === 0) return true;
  const argv = ["sh", "-c", 'for node; do true <>"$node" || exit 1; done', "sh", ...job.devices.map(executor.pathOf)];
  return (await runJob(session, executor, { ...job, argv, timeoutSeconds: 30 }, log)).code === 0;
}

function deviceError({ system, containers }: Session, { devices, image }: Job): Outcome {
  const obstacle = findDeviceObstacle(
    devices,
    system,
    image !== null && "engine" in containers ? containers.engine : null,
  );
  const message = obstacle ? `${obstacle.problem} ${obstacle.fix}` : "The GPU's device nodes could not be opened.";
  return failedWith({ stage: "start", category: "device-permission", message });
}
