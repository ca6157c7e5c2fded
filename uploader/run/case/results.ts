import { mapValues, uniq } from "es-toolkit";
import { CUSTOM } from "../../../schema/formats/identifiers.ts";
import { MAX_METRICS, type Params } from "../../../schema/formats/result.ts";
import type { LocalResult } from "../../../schema/formats/run.ts";
import { summarise } from "../../../schema/statistics/summary.ts";
import { messageOf } from "../../io/errors.ts";
import { tell } from "../../io/terminal/output.ts";
import { printable } from "../../io/terminal/text.ts";
import { type Case, chosenSettings } from "../../plan/case.ts";
import { percentOfPeak } from "../../plan/hardware.ts";
import type { Plan } from "../../plan/plan.ts";
import { publicParam } from "../../results/bundle/redact.ts";
import type { PluginMetric } from "../../workloads/plugin-api/api.mjs";
import type { Workload } from "../../workloads/workload.ts";
import type { CaseFacts } from "../session/facts.ts";
import { findPositions, nameFailure, type Outcome } from "./outcome.ts";
import { nameStack } from "./own-installation.ts";

/**
 * A pass gives a result for each measurement, and so does a wrong answer of a workload that keeps its other results. Any
 * other outcome gives one, and no numbers.
 */
export function toResults(planned: Case, outcome: Outcome, facts: CaseFacts, { suite, setup }: Plan): LocalResult[] {
  const { labels } = suite;
  const { stack, workload } = planned;
  const label = workload.custom?.label;
  const named = nameStack(planned, facts, labels);
  // Under the name of one of the workload's own metrics, a plug-in's number would be published as a measurement.
  const pluginMetrics = suite.metrics.filter(({ name }) => !workload.metrics.includes(name));
  const hasTimedOut = "failure" in outcome && outcome.failure.category === "timeout";
  const result = (params: Params): LocalResult => ({
    case: planned.id,
    repeat: planned.repeat,
    workload: workload.id,
    workloadVersion: workload.version,
    checkVersion: workload.checkVersion,
    backend: stack.backend,
    phase: planned.phase,
    status: outcome.status,
    params,
    settings: chosenSettings(planned),
    metrics: {},
    spread: {},
    samples: {},
    devices: planned.gpus,
    checked: false,
    standardParams: planned.standardParams,
    timeoutShortened: planned.timeoutShortened || (planned.isHurried === true && hasTimedOut),
    observed: { versions: {}, gfxTargets: [] },
    seconds: 0,
    ...facts,
    ...named,
    publishAs: {
      ...named.publishAs,
      workload: workload.custom ? (label ? `${CUSTOM}:${label}` : CUSTOM) : workload.id,
      params: publicParams(params, workload, labels),
    },
  });
  if (outcome.status === "skip")
    return [{ ...result(planned.params), skipReason: outcome.skip.reason, note: outcome.skip.note }];
  if (outcome.status !== "pass" && !(workload.keepsOtherResults && "measurements" in outcome))
    return [{ ...result(planned.params), failure: outcome.failure }];
  return outcome.measurements.map((measurement) => {
    const { params, samples, check, skip, message } = measurement;
    const positions = findPositions(params, planned.gpus);
    const devices = uniq(Object.values(positions));
    const own = { ...result({ ...planned.params, ...params, ...positions }), ...(devices.length > 0 && { devices }) };
    if (skip) return { ...own, status: "skip", skipReason: skip.reason, note: skip.message };
    if (check === "fail" && "failure" in outcome) {
      const { stage, exitCode } = outcome.failure;
      return {
        ...own,
        failure: { stage, exitCode, ...nameFailure(measurement), message: message || outcome.failure.message },
      };
    }
    const summaries = mapValues(samples, summarise);
    const measured: LocalResult = {
      ...own,
      status: "pass",
      metrics: mapValues(summaries, ({ median }) => median),
      spread: mapValues(summaries, ({ spread }) => spread),
      samples,
      checked: check === "pass",
    };
    return {
      ...measured,
      metrics: withPluginMetrics(measured, pluginMetrics),
      percentOfPeak: percentOfPeak(measured, setup, suite.hardware),
    };
  });
}

/** A plug-in that throws costs its own metric, and not the measurement. */
function withPluginMetrics(
  { workload, params, metrics, telemetry }: LocalResult,
  plugins: PluginMetric[],
): LocalResult["metrics"] {
  const all = { ...metrics };
  for (const { name, compute } of plugins) {
    try {
      const value = compute(structuredClone({ workload, params, metrics, telemetry }));
      if (Number.isFinite(value) && Object.keys(all).length < MAX_METRICS) all[name] ??= Number(value);
    } catch (error) {
      tell(printable(`The plug-in metric ${name} failed: ${messageOf(error)}`));
    }
  }
  return all;
}

function publicParams(params: Params, workload: Workload, labels: Record<string, string>): Params {
  // Even the names of a user's own parameters are private.
  if (workload.custom) return {};
  return mapValues(params, (value) => publicParam(value, workload, labels));
}
