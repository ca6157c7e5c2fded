import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { BundleSummary, CellVerdict, ResultBrief } from "../../schema/api.ts";
import type { Origin } from "../../schema/bundle.ts";
import type { Entry } from "../filing.ts";

// No foreign keys: a migration that rebuilds a table would cascade into its children.

export const bundles = sqliteTable("bundles", {
  /** Arrival order. */
  seq: integer().primaryKey({ autoIncrement: true }),
  id: text().notNull().unique(),
  submitter: text().notNull(),
  origin: text().$type<Origin>().notNull(),
  time: text().notNull(),
  summary: text({ mode: "json" }).$type<BundleSummary>().notNull(),
});

export const cells = sqliteTable(
  "cells",
  {
    id: integer().primaryKey(),
    gpu: text().notNull(),
    kernel: text().notNull(),
    firmware: text().notNull(),
    name: text().notNull(),
    kind: text().$type<"gpu" | "cpu">().notNull(),
    gfx: text(),
    newest: text().notNull(),
    /** Counts the changes to its evidence. */
    revision: integer().notNull(),
    /** The revision that `verdicts` was made from. */
    judged: integer().notNull(),
    verdicts: text({ mode: "json" }).$type<CellVerdict[]>().notNull(),
  },
  (table) => [uniqueIndex("cells_key").on(table.gpu, table.kernel, table.firmware)],
);

/** The ballots that one bundle casts in one cell. */
export const evidence = sqliteTable(
  "evidence",
  {
    cell: integer().notNull(),
    bundle: integer().notNull(),
    entries: text({ mode: "json" }).$type<Entry[]>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.cell, table.bundle] })],
);

export const results = sqliteTable(
  "results",
  {
    seq: integer().primaryKey(),
    bundle: integer().notNull(),
    cell: integer().notNull(),
    brief: text({ mode: "json" }).$type<ResultBrief>().notNull(),
  },
  (table) => [index("results_cell").on(table.cell)],
);
