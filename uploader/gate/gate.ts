import { groupBy, unique } from "../../schema/collections.ts";
import { compareRuns } from "../../schema/findings-compare.ts";
import { betterDirection, comparabilityKey } from "../../schema/findings-series.ts";
import { measuresMemory } from "../../schema/peaks.ts";
import type { LocalResult, Run } from "../../schema/run.ts";
import { summarise } from "../../schema/statistics.ts";
import { formatMetric, formatNumber } from "../../web/format.ts";
import { InputError } from "../errors.ts";
import { expectationsOf } from "../plan/hardware.ts";
import type { Plan } from "../plan/plan.ts";
import { CONDITIONS } from "../plan/suite-format.ts";
import { suggest } from "../profiles/yaml.ts";
import { RunFolder } from "../run/folder.ts";
import { colour, paragraph } from "../terminal/output.ts";
import { printable } from "../terminal/text.ts";
import { findMissing } from "./missing.ts";

export interface Gate {
  conditions: string[];
  baseline?: Run;
}

export interface Violation {
  condition: string;
  message: string;
}

/** A healthy card can miss AMD's floors by 1%. */
const FLOOR_TOLERANCE = 0.99;
/** How far a GPU, a link or a run without repeats may fall behind its peers. */
const PEER_TOLERANCE = 0.9;
/** AMD states its all_reduce floors for messages of gigabytes. */
const LARGE_MESSAGE = 2 ** 30;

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
      .map((result) => `${name(result)}: ${result.failure?.category}`);
  const checks: Record<string, () => string[]> = {
    fail: () => withStatus("fail"),
    error: () => withStatus("error"),
    floor: () => findBelowFloor(run, plan),
    outlier: () => findSlowerThanPeers(run),
    missing: () => findMissing(run, plan),
  };
  const found = Object.entries(checks).flatMap(([condition, check]) =>
    conditions.includes(condition) ? check().map((message) => ({ condition, message })) : [],
  );
  return [
    ...(run.complete ? [] : [{ condition: "incomplete", message: "The run stopped before its last case." }]),
    ...found,
    ...(baseline ? findRegressions(baseline, run).map((message) => ({ condition: "baseline", message })) : []),
  ];
}

export function describeViolations(violations: Violation[] | undefined): string[] {
  if (!violations) return [];
  if (violations.length === 0) return ["", colour.green("Accepted.")];
  const lines = unique(violations.map(({ condition, message }) => `${condition}: ${message}`));
  return ["", colour.red("Not accepted"), ...lines.map((line) => paragraph(printable(line), 2))];
}

function name({
  workload,
  stack,
  devices,
  params,
}: Pick<LocalResult, "workload" | "stack" | "devices" | "params">): string {
  const { gpu, peer, op, dtype } = params;
  const place =
    peer === undefined ? devices.length > 0 && `GPU ${devices.join(",")}` : `link from GPU ${gpu} to ${peer}`;
  return `${[workload, op, dtype].filter(Boolean).join(" ")} on ${stack}${place ? `, ${place}` : ""}`;
}

function findBelowFloor({ results, setup }: Run, { suite }: Plan): string[] {
  const judged = results.flatMap((result) => {
    const gpu = setup.gpus[result.devices[0] ?? -1];
    if (!gpu || (gpu.partition?.count ?? 1) > 1 || result.settings.profiler) return [];
    const { floors } = expectationsOf(gpu, suite.hardware);
    const { op, dtype, bytes, nodes = 1 } = result.params;
    const isWholeNode = nodes === 1 && result.devices.length === setup.gpus.length && Number(bytes) >= LARGE_MESSAGE;
    const isStream = result.workload === "stream" && dtype === "fp64" && measuresMemory(result);
    const floor =
      op === "all_reduce"
        ? isWholeNode && floors.all_reduce
        : isStream && (op === "copy" || op === "triad") && floors[op];
    const value = result.metrics[op === "all_reduce" ? "bus_bandwidth_gbps" : "bandwidth_gbps"];
    return floor && value !== undefined ? [{ result, floor, value }] : [];
  });
  // A gate that looked at nothing must not pass.
  if (judged.length === 0)
    return [
      "No result has a floor. Run stream on a GPU whose profile has floors, or give hardware.floors in the suite.",
    ];
  return judged
    .filter(({ floor, value }) => value < floor * FLOOR_TOLERANCE)
    .map(
      ({ result, floor, value }) =>
        `${name(result)}: ${formatMetric("gbps", value)}, below the floor of ${formatNumber(floor)}`,
    );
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
    const places = [...groupBy(alike, ({ result }) => name(result))].map(([place, repeats]) => ({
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
    ...broke.map((flip) => `${name(flip)}: passed in ${baseline.id}, and now fails with ${flip.categories.join(", ")}`),
    ...speeds
      .filter(isWorse)
      .map(
        (it) =>
          `${name(it)}: ${formatMetric(it.metric, it.after.value)}, against ${formatNumber(it.before.value)} in ${baseline.id}`,
      ),
  ];
}
