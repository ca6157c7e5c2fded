import { z } from "zod";
import { Origin, Payload } from "./bundle.ts";
import { Model } from "./hardware.ts";
import { Identifier, Sha256, Timestamp } from "./identifiers.ts";
import { Result, Status } from "./result.ts";
import { Judgement, VerdictCounts } from "./verdict.ts";

// What the hub answers. Fields may be added, and never removed or changed.

/** RFC 9457. */
export const Problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.string(),
  detail: z.string(),
  errors: z.array(z.string()).optional(),
});
export type Problem = z.infer<typeof Problem>;

export interface Page<Item> {
  items: Item[];
  /** The `cursor` of the next page, or null on the last. */
  next: string | null;
}

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), next: z.string().nullable() });
}

export const Receipt = z.object({ id: Sha256, url: z.url() });
export type Receipt = z.infer<typeof Receipt>;

export const StatusCounts = z.record(Status, z.int());

const CellKey = z.object({ gpu: Identifier, kernel: z.string(), firmware: z.string() });

export const BundleSummary = z.object({
  id: Sha256,
  submitter: Sha256,
  origin: Origin,
  run: Payload.shape.run,
  receivedAt: Timestamp,
  cells: z.array(CellKey.extend({ name: z.string() })),
  counts: StatusCounts,
});
export type BundleSummary = z.infer<typeof BundleSummary>;

/** Where a result is filed, and whether it counts towards a verdict. */
const Filing = CellKey.extend({ votes: z.boolean(), abstention: z.string().nullable() });

export const BundleDetail = BundleSummary.extend({
  machine: Payload.shape.machine,
  tool: Payload.shape.tool,
  setup: Payload.shape.setup,
  results: z.array(Result.extend(Filing.shape)),
});
export type BundleDetail = z.infer<typeof BundleDetail>;

export const ResultBrief = Result.pick({
  workload: true,
  stack: true,
  stackVersion: true,
  phase: true,
  status: true,
  params: true,
  settings: true,
  metrics: true,
  checked: true,
  failure: true,
  skipReason: true,
}).extend(Filing.shape);
export type ResultBrief = z.infer<typeof ResultBrief>;

export const ListedResult = ResultBrief.extend({ bundle: Sha256, submitter: Sha256, origin: Origin, time: Timestamp });
export type ListedResult = z.infer<typeof ListedResult>;

export const CellVerdict = Result.pick({ stack: true, stackVersion: true, workload: true }).extend(Judgement.shape);
export type CellVerdict = z.infer<typeof CellVerdict>;

export const MatrixCell = CellKey.extend({
  name: z.string(),
  gfx: z.string().nullable(),
  /** The time of its newest result, whether that votes or not. */
  newest: Timestamp,
  counts: VerdictCounts,
  verdicts: z.array(CellVerdict),
});
export type MatrixCell = z.infer<typeof MatrixCell>;

export const GpuSummary = Model.extend({ cells: z.int(), newest: Timestamp });
export type GpuSummary = z.infer<typeof GpuSummary>;

export const Health = z.object({ status: z.literal("ok"), bundleFormat: z.int() });
