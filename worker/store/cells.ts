import { and, asc, count, eq, gt, gte, inArray, lt, max, sql } from "drizzle-orm";
import type { CellVerdict, GpuSummary, MatrixCell, Page } from "../../schema/api.ts";
import { countBy, groupBy } from "../../schema/collections.ts";
import { VERDICTS } from "../../schema/verdict.ts";
import type { Store } from "../environment.ts";
import { judgeCell } from "../filing.ts";
import { given, type MatrixQuery, matchCell, toPage } from "./filters.ts";
import { cells, evidence } from "./tables.ts";

/**
 * Brings roll-ups up to date. Revisions and ballots are read in one batch, and a roll-up replaces only an older one,
 * so concurrent uploads need neither a lock nor a retry.
 */
export async function judgeCells({ db }: Store, ids: number[]): Promise<Map<number, CellVerdict[]>> {
  const wanted = sql`(select value from json_each(${JSON.stringify(ids)}))`;
  const [revisions, ballots] = await db.batch([
    db.select({ id: cells.id, revision: cells.revision }).from(cells).where(inArray(cells.id, wanted)),
    db.select({ cell: evidence.cell, entries: evidence.entries }).from(evidence).where(inArray(evidence.cell, wanted)),
  ]);
  const byCell = groupBy(ballots, ({ cell }) => cell);
  const judged = revisions.map((cell) => ({
    ...cell,
    verdicts: judgeCell(byCell.get(cell.id)?.flatMap(({ entries }) => entries) ?? []),
  }));
  const [first, ...rest] = judged.map(({ id, revision, verdicts }) =>
    db
      .update(cells)
      .set({ verdicts, judged: revision })
      .where(and(eq(cells.id, id), lt(cells.judged, revision))),
  );
  if (first) await db.batch([first, ...rest]);
  return new Map(judged.map(({ id, verdicts }) => [id, verdicts]));
}

/** With a filter on verdicts, cells that have none left are dropped, so a page may be short. */
export async function listCells(store: Store, query: MatrixQuery): Promise<Page<MatrixCell>> {
  const rows = await store.db
    .select()
    .from(cells)
    .where(
      and(
        matchCell(query),
        given(query.since, (since) => gte(cells.newest, since)),
        given(query.cursor, (cursor) => gt(cells.id, cursor)),
      ),
    )
    .orderBy(asc(cells.id))
    .limit(query.limit + 1);
  // An upload that failed after its batch leaves a roll-up behind its evidence.
  const stale = rows.filter(({ judged, revision }) => judged < revision).map(({ id }) => id);
  const fresh = stale.length > 0 ? await judgeCells(store, stale) : undefined;
  const filters = (["stack", "workload", "origin", "verdict"] as const).filter((name) => query[name] !== undefined);
  const { items, next } = toPage(
    rows.map(({ id, gpu, name, gfx, kernel, firmware, newest, verdicts: stored }) => {
      const verdicts = (fresh?.get(id) ?? stored).filter((verdict) =>
        filters.every((filter) => verdict[filter] === query[filter]),
      );
      const counts = countBy(
        VERDICTS,
        verdicts.map(({ verdict }) => verdict),
      );
      return { key: id, item: { gpu, name, gfx, kernel, firmware, newest, counts, verdicts } };
    }),
    query.limit,
  );
  return { items: items.filter(({ verdicts }) => filters.length === 0 || verdicts.length > 0), next };
}

export async function listGpus({ db }: Store, id?: string): Promise<GpuSummary[]> {
  const { gpu, name, kind, gfx } = cells;
  return db
    .select({ id: gpu, name, kind, gfx, cells: count(), newest: sql<string>`${max(cells.newest)}` })
    .from(cells)
    .where(given(id, (it) => eq(gpu, it)))
    .groupBy(gpu);
}
