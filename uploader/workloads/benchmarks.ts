import { stream } from "./stream.ts";
import type { Workload } from "./workload.ts";

/** The workloads that measure the hardware. */
export const BENCHMARKS: readonly Workload[] = [stream];
