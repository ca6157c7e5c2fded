import { and, eq, gte, or, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { z } from "zod";
import type { Page } from "../../schema/api.ts";
import { Origin } from "../../schema/bundle.ts";
import { Identifier, Sha256, toTimestamp, Version } from "../../schema/identifiers.ts";
import { Status } from "../../schema/result.ts";
import { Verdict } from "../../schema/verdict.ts";
import { bundles, cells } from "./tables.ts";

export const MAX_PAGE = 200;

const Common = z.strictObject({
  gpu: Identifier.optional().describe("A model's ID, or a gfx target."),
  kernel: Version.optional().describe("A release, or its start: 6.18 holds 6.18.4."),
  firmware: Version.optional().describe("A package version, or its start, such as 20251111."),
  origin: Origin.optional(),
  since: z
    .union([z.iso.date(), z.iso.datetime({ offset: true })], "expected a date such as 2026-01-31")
    .transform((text) => toTimestamp(new Date(text)))
    .optional()
    .describe("Leaves out what is older than this date or time."),
  limit: z.coerce.number().int().min(1).max(MAX_PAGE).default(50),
  cursor: z
    .string()
    .regex(/^\d{1,15}$/, "expected the `next` of an earlier page")
    .transform(Number)
    .optional()
    .describe("The `next` of the page before."),
});

const Subject = { stack: Identifier.optional(), workload: Identifier.optional() };

export const BundleQuery = Common.extend({ submitter: Sha256.optional() });
export type BundleQuery = z.infer<typeof BundleQuery>;

export const ResultQuery = BundleQuery.extend({
  ...Subject,
  status: Status.optional(),
  category: Identifier.optional(),
});
export type ResultQuery = z.infer<typeof ResultQuery>;

export const MatrixQuery = Common.extend({ ...Subject, verdict: Verdict.optional() });
export type MatrixQuery = z.infer<typeof MatrixQuery>;

/** A condition on a filter, where the filter is set. */
export function given<Value>(value: Value | undefined, condition: (value: Value) => SQL | undefined): SQL | undefined {
  return value === undefined ? undefined : condition(value);
}

export function matchCell({ gpu, kernel, firmware }: z.infer<typeof Common>): SQL | undefined {
  const withoutEpoch = sql`substr(${cells.firmware}, instr(${cells.firmware}, ':') + 1)`;
  return and(
    given(gpu, (id) => eq(/^gfx[0-9a-f]+$/.test(id) ? cells.gfx : cells.gpu, id)),
    given(kernel, (start) => isWithin(cells.kernel, start)),
    given(firmware, (start) => or(isWithin(cells.firmware, start), isWithin(withoutEpoch, start))),
  );
}

export function matchBundle({ submitter, origin, since }: BundleQuery): (SQL | undefined)[] {
  return [
    given(submitter, (key) => eq(bundles.submitter, key)),
    given(origin, (kind) => eq(bundles.origin, kind)),
    given(since, (time) => gte(bundles.time, time)),
  ];
}

/** `rows` has one more than the limit where another page follows. */
export function toPage<Item>(rows: { key: number; item: Item }[], limit: number): Page<Item> {
  return {
    items: rows.slice(0, limit).map(({ item }) => item),
    next: rows.length > limit ? String(rows[limit - 1]?.key) : null,
  };
}

/** Not LIKE, whose pattern D1 limits to 50 bytes. */
function isWithin(version: SQLiteColumn | SQL, start: string): SQL {
  return sql`(substr(${version}, 1, ${start.length}) = ${start} and substr(${version}, ${start.length + 1}, 1) not between '0' and '9')`;
}
