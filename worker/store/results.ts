import { and, desc, eq, lt, sql } from "drizzle-orm";
import type { ListedResult, Page } from "../../schema/api.ts";
import type { Store } from "../environment.ts";
import { given, matchBundle, matchCell, type ResultQuery, toPage } from "./filters.ts";
import { bundles, cells, results } from "./tables.ts";

/** Newest arrival first. */
export async function listResults({ db }: Store, query: ResultQuery): Promise<Page<ListedResult>> {
  const fields = {
    "$.stack": query.stack,
    "$.workload": query.workload,
    "$.status": query.status,
    "$.failure.category": query.category,
  };
  const rows = await db
    .select({
      seq: results.seq,
      brief: results.brief,
      bundle: bundles.id,
      submitter: bundles.submitter,
      origin: bundles.origin,
      time: bundles.time,
    })
    .from(results)
    .innerJoin(cells, eq(cells.id, results.cell))
    .innerJoin(bundles, eq(bundles.seq, results.bundle))
    .where(
      and(
        matchCell(query),
        ...matchBundle(query),
        ...Object.entries(fields).map(([path, wanted]) =>
          given(wanted, (value) => sql`${results.brief} ->> ${path} = ${value}`),
        ),
        given(query.cursor, (cursor) => lt(results.seq, cursor)),
      ),
    )
    .orderBy(desc(results.seq))
    .limit(query.limit + 1);
  return toPage(
    rows.map(({ seq, brief, ...source }) => ({ key: seq, item: { ...brief, ...source } })),
    query.limit,
  );
}
