import { existsSync } from "node:fs";
import { findDeviceObstacle } from "../doctor/devices.ts";
import { ask } from "../engine/connect.ts";
import { CommandError, messageOf } from "../errors.ts";
import type { Job } from "../execute/executor.ts";
import { type Case, gpusOf } from "../plan/cases.ts";
import { effectiveSettings, jobFor } from "./job.ts";
import type { KernelLog } from "./kernel-log.ts";
import type { CaseLog } from "./log.ts";
import { obtainModel, skipWithoutToken } from "./models.ts";
import { failedWith, judgeExecution, type Outcome } from "./outcome.ts";
import type { Preparer, Ready } from "./prepare.ts";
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

/** Called just before the GPU is used. */
type OnStart = (facts: Required<Omit<Facts, "seconds" | "command">>) => void;

/** Prepares and runs one case. Only what stops the whole run is thrown. */
export async function runCase(tools: Tools, planned: Case, onStart: OnStart): Promise<Execution> {
  if (planned.skip) return { outcome: { status: "skip", skip: planned.skip }, facts: {} };
  const barred = skipWithoutToken(planned);
  if (barred) return { outcome: barred, facts: {} };
  try {
    const prepared = await tools.preparer.prepare(planned);
    return "outcome" in prepared ? prepared : await execute(tools, planned, prepared, onStart);
  } catch (error) {
    tools.session.stop.signal.throwIfAborted();
    if (!(await isEngineAnswer(tools.session, error))) throw error;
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
): Promise<Execution> {
  const { stack, workload } = planned;
  const gpus = gpusOf(planned, session.setup);
  const known = { ...ready.facts, settings: effectiveSettings(planned, ready.inheritedEnv) };
  const model = await obtainModel(session, planned);
  if (model && "failure" in model) return { outcome: model, facts: known };
  const { job, context } = jobFor(planned, { ...ready, model }, session);

  const missing = job.devices.find(({ source }) => !existsSync(source));
  if (missing) return { outcome: deviceError(session, job), facts: known };

  const reader = workload.reader(context);
  const secrets = job.secrets.flatMap((name) => process.env[name] ?? []);
  return withLog(session, `${workload.id}-${stack.id}-${planned.id}`, { onLine: reader.line, secrets }, async (log) => {
    session.progress.step("running");
    onStart({ ...known, log: log.name });
    if (gpus.length > 0) kernelLog.take();
    const began = performance.now();
    const exit = await runJob(session, ready.executor, job, log);
    const seconds = Math.round(performance.now() - began) / 1000;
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
    const outcome = isLockedOut ? deviceError(session, job) : judged;
    const observed = {
      ...known.observed,
      versions: { ...known.observed.versions, ...reading.versions },
      gfxTargets: reading.gfxTargets.length > 0 ? reading.gfxTargets : known.observed.gfxTargets,
      device: reading.device?.name,
    };
    return {
      outcome,
      facts: { ...known, observed, seconds, log: log.name, command: describeJob(session, job) },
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
