import { groupBy } from "../../schema/collections.ts";
import type { Floors } from "../../schema/hardware.ts";
import { measuresMemory } from "../../schema/peaks.ts";
import type { LocalGpu, Run } from "../../schema/run.ts";
import { formatMetric, formatNumber } from "../../web/format.ts";
import { expectationsOf } from "../plan/hardware.ts";
import type { Plan } from "../plan/plan.ts";
import { nameResult } from "./name.ts";

/** A healthy card can miss AMD's floors by 1%. */
const FLOOR_TOLERANCE = 0.99;
/** AMD states its all_reduce floors for messages of gigabytes. */
const LARGE_MESSAGE = 2 ** 30;

export function findBelowFloor({ results, setup }: Run, plan: Plan): string[] {
  const judged = results.flatMap((result) => {
    const gpu = setup.gpus[result.devices[0] ?? -1];
    if (!gpu || result.settings.profiler) return [];
    const floors = floorsOf(gpu, plan);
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
      hasFloors(plan)
        ? "Nothing that has a floor was measured. That takes the performance phase of stream or collective, not profiled."
        : "No GPU here has floors.",
    ];
  return judged
    .filter(({ floor, value }) => value < floor * FLOOR_TOLERANCE)
    .map(
      ({ result, floor, value }) =>
        `${nameResult(result)}: ${formatMetric("gbps", value)}, below the floor of ${formatNumber(floor)}`,
    );
}

export function hasFloors(plan: Plan): boolean {
  return plan.setup.gpus.some((gpu) => !isFloorless(gpu, plan));
}

/** Names the GPUs that no floor will judge, and what to do about it. It is known before anything has run. */
export function describeFloorless(plan: Plan): string[] {
  const { gpus } = plan.setup;
  const floorless = gpus.filter((gpu) => isFloorless(gpu, plan));
  return [...groupBy(floorless, (gpu) => (isPartitioned(gpu) ? "partitioned" : "whole"))].map(([kind, alike]) => {
    const places = alike.map((gpu) => gpus.indexOf(gpu)).join(",");
    return kind === "partitioned"
      ? `GPU ${places} is partitioned, and floors are for whole GPUs. Set the partition mode to SPX to apply them.`
      : `GPU ${places} has no floors. Give hardware.floors in a copy of the suite, or --fail-on baseline=RUN of a good node.`;
  });
}

function isPartitioned(gpu: LocalGpu): boolean {
  return (gpu.partition?.count ?? 1) > 1;
}

function floorsOf(gpu: LocalGpu, { suite }: Plan): Floors {
  return isPartitioned(gpu) ? {} : expectationsOf(gpu, suite.hardware).floors;
}

function isFloorless(gpu: LocalGpu, plan: Plan): boolean {
  const { copy, triad, all_reduce } = floorsOf(gpu, plan);
  return !(copy || triad || all_reduce);
}
