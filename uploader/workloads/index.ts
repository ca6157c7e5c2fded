import { stream } from "./stream.ts";
import type { Workload } from "./workload.ts";

export const WORKLOADS: readonly Workload[] = [stream];

/** The metrics whose names may be published. A name that a user chose needs a label. */
export const METRICS: readonly string[] = [
  "bandwidth_gbps",
  "bus_bandwidth_gbps",
  "tflops",
  "latency_us",
  "tokens_per_second",
];
