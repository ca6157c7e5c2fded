import { uniq } from "es-toolkit";
import { declaredWorkloads } from "../../profiles/workloads.ts";
import type { Workload } from "../workload.ts";
import { fromDeclaration } from "./from-declaration.ts";

/** Every workload that is declared under kernels/. */
export const WORKLOADS: readonly Workload[] = declaredWorkloads().map(fromDeclaration);

/** The metrics of every shipped workload. */
export const METRICS: readonly string[] = uniq(WORKLOADS.flatMap(({ metrics }) => metrics));

/**
 * The names that a plug-in's metric may not have: those that shipped when suites got their format. This list never grows,
 * or a suite whose plug-in has a `rounds` of its own would stop opening.
 */
export const RESERVED_METRICS: readonly string[] = [
  "bandwidth_gbps",
  "bus_bandwidth_gbps",
  "latency_us",
  "tflops",
  "tokens_per_second",
  "audio_seconds_per_second",
  "images_per_second",
  "sequences_per_second",
];

/** The metrics that a bundle holds without a label. Any other may be the user's own, even if a workload ships its name. */
export function listPublicMetrics(workloadId: string): string[] {
  return [...RESERVED_METRICS, ...(WORKLOADS.find(({ id }) => id === workloadId)?.metrics ?? [])];
}

/**
 * The IDs that a user's own workload may not have: those that shipped when suites got their format. This list never
 * grows, or a suite with an `ollama` of its own would stop opening. Such a workload takes the shipped one's place.
 */
export const RESERVED_IDS: readonly string[] = [
  ...["stream", "stream-torch", "transfer", "gemm", "gemm-wmma", "gemm-torch", "collective", "collective-torch"],
  ...["llama-cpp", "whisper-cpp", "pytorch", "pyannote", "vllm"],
];
