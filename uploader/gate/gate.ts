import { groupBy, unique } from "../../schema/collections.ts";
import { compareRuns } from "../../schema/findings/compare.ts";
import { comparabilityKey } from "../../schema/findings/series.ts";
import { betterDirection } from "../../schema/metrics.ts";
import type { Run } from "../../schema/run.ts";
import { summarise } from "../../schema/statistics.ts";
import { formatMetric, formatNumber } from "../../web/format.ts";
import { InputError } from "../errors.ts";
import type { Plan } from "../plan/plan.ts";
import { CONDITIONS } from "../plan/suite-format.ts";
import { suggest } from "../profiles/yaml.ts";
import { RunFolder } from "../run-folder/folder.ts";
import { colour, paragraph } from "../terminal/output.ts";
import { printable } from "../terminal/text.ts";
import { describeFloorless, findBelowFloor, hasFloors } from "./floors.ts";
import { findMissing } from "./missing.ts";
import { nameResult } from "./name.ts";

export interface Gate {
  conditions: string[];
  baseline?: Run;
}

export interface Violation {
  condition: string;
  message: string;
}

/** How far a GPU, a link or a run without repeats may fall behind its peers. */
const PEER_TOLERANCE = 0.9;

/** Reads the conditions before the run starts, so that `baseline=latest` is an earlier run and a mistake costs nothing. */
export function openGate(words: string[]): Gate {
  const gate: Gate = { conditions: [] };
  for (const word of words) {
    const reference = word.match(/^baseline=(.+)$/)?.[1];
    if (reference) gate.baseline = RunFolder.open(reference).read();
    else if (CONDITIONS.some((known) => known === word)) gate.conditions.push(word);
    else throw new InputError(`--fail-on does not know "${word}". ${suggest(word, [...CONDITIONS, "baseline=RUN"])}`);
  }
  return gate;
}

/** Undefined where there is no gate. */
export function checkGate({ conditions, baseline }: Gate, run: Run, plan: Plan): Violation[] | undefined {
  if (conditions.length === 0 && !baseline) return undefined;
  const withStatus = (status: string): string[] =>
    run.results
      .filter((result) => result.status === status)
      .map((result) => `${nameResult(result)}: ${result.failure?.category}`);
  const checks: Record<string, () => string[]> = {
    fail: () => withStatus("fail"),
    error: () => withStatus("error"),
    floor: () => findBelowFloor(run, plan),
    outlier: () => findSlowerThanPeers(run),
    missing: () => findMissing(run, plan),
  };
  const wanted = conditions.map((word) => (word === "known-floor" && hasFloors(plan) ? "floor" : word));
  const found = Object.entries(checks).flatMap(([condition, check]) =>
    wanted.includes(condition) ? check().map((message) => ({ condition, message })) : [],
  );
  const violations = [
    ...(run.complete ? [] : [{ condition: "incomplete", message: "The run stopped before its last case." }]),
    ...found,
    ...(baseline ? findRegressions(baseline, run).map((message) => ({ condition: "baseline", message })) : []),
  ];
  const isEmpty = violations.length === 0 && run.results.every(({ status }) => status === "skip");
  return isEmpty ? [{ condition: "incomplete", message: "Every case was skipped." }] : violations;
}

/** What the gate will not be able to judge. */
export function listUnjudged({ conditions }: Gate, plan: Plan): string[] {
  return conditions.includes("floor") || conditions.includes("known-floor") ? describeFloorless(plan) : [];
}

export function describeUnjudged(unjudged: string[]): string[] {
  return unjudged.map((line) => paragraph(`not judged: ${line}`, 2));
}

export function describeViolations(violations: Violation[] | undefined, unjudged: string[]): string[] {
  if (!violations) return [];
  const accepted = unjudged.length > 0 ? colour.yellow("Accepted, with speeds not judged") : colour.green("Accepted.");
  const lines = unique(violations.map(({ condition, message }) => `${condition}: ${message}`));
  return [
    "",
    violations.length > 0 ? colour.red("Not accepted") : accepted,
    ...lines.map((line) => paragraph(printable(line), 2)),
    ...describeUnjudged(unjudged),
  ];
}

/** Holds each GPU or link against the median of those that ran the same thing. */
function findSlowerThanPeers({ results, setup }: Run): string[] {
  const speeds = results.flatMap((result) => {
    const { gpu: _gpu, peer, ...params } = result.params;
    // Two GPUs with a link of their own are no peers of two that talk through the host.
    const link =
      peer === undefined
        ? ""
        : setup.links.find(({ from, to }) => to !== null && [from, to].every((end) => result.devices.includes(end)))
            ?.type;
    const kind = `${result.stack} ${link} ${comparabilityKey({ ...result, params }, setup)}`;
    return ["bandwidth_gbps", "tflops"].flatMap((metric) =>
      result.metrics[metric] ? [{ result, metric, key: kind + metric }] : [],
    );
  });
  return [...groupBy(speeds, ({ key }) => key).values()].flatMap((alike) => {
    const places = [...groupBy(alike, ({ result }) => nameResult(result))].map(([place, repeats]) => ({
      place,
      value: summarise(repeats.flatMap(({ result, metric }) => result.metrics[metric] ?? [])).median,
    }));
    return places.flatMap(({ place, value }) => {
      const others = places.filter((other) => other.place !== place).map((other) => other.value);
      const usual = others.length > 0 ? summarise(others).median : 0;
      return value < usual * PEER_TOLERANCE
        ? [`${place}: ${formatMetric(alike[0].metric, value)}, against ${formatNumber(usual)} for its peers`]
        : [];
    });
  });
}

function findRegressions(baseline: Run, run: Run): string[] {
  const { broke, speeds } = compareRuns(baseline, run);
  const shares = run.results.some(({ stack, workload }) =>
    baseline.results.some((old) => old.stack === stack && old.workload === workload),
  );
  if (
    !shares ||
    (speeds.length === 0 && run.results.some(({ metrics }) => Object.keys(metrics).length > 0) && broke.length === 0)
  ) {
    return [`Nothing in this run can be compared with ${baseline.id}.`];
  }
  const isWorse = ({ verdict, metric, ratio }: (typeof speeds)[number]): boolean => {
    const direction = betterDirection(metric);
    // Without repeats no test is possible, so only a large loss counts.
    return (
      verdict === "slower" ||
      (verdict === "cannot-tell" &&
        ratio !== null &&
        direction !== null &&
        (direction === "higher" ? ratio : 1 / ratio) < PEER_TOLERANCE)
    );
  };
  return [
    ...broke.map(
      (flip) => `${nameResult(flip)}: passed in ${baseline.id}, and now fails with ${flip.categories.join(", ")}`,
    ),
    ...speeds
      .filter(isWorse)
      .map(
        (it) =>
          `${nameResult(it)}: ${formatMetric(it.metric, it.after.value)}, against ${formatNumber(it.before.value)} in ${baseline.id}`,
      ),
  ];
}
