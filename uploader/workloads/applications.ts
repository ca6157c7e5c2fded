import type { Workload } from "./workload.ts";

/** The workloads that run the programs people use. */
export const APPLICATIONS: readonly Workload[] = [];
