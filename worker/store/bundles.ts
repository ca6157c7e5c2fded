import { and, desc, eq, exists, lt, type SQL, sql } from "drizzle-orm";
import type { BundleDetail, BundleSummary, Page } from "../../schema/api.ts";
import { BUNDLE, type Bundle } from "../../schema/bundle.ts";
import { serialiseEnvelope } from "../../schema/envelope.ts";
import { openDocument } from "../../schema/signed.ts";
import type { Store } from "../environment.ts";
import { type Filing, fileBundle } from "../filing.ts";
import { HubError } from "../problems.ts";
import { judgeCells } from "./cells.ts";
import { type BundleQuery, given, matchBundle, matchCell, toPage } from "./filters.ts";
import { bundles, cells, evidence, results } from "./tables.ts";

export async function putEnvelope({ bucket }: Store, { id, envelope }: Bundle): Promise<void> {
  await bucket.put(`bundles/${id}`, serialiseEnvelope(envelope), { httpMetadata: { contentType: "application/json" } });
}

export async function findSummary({ db }: Store, id: string): Promise<BundleSummary | undefined> {
  return (await db.select({ summary: bundles.summary }).from(bundles).where(eq(bundles.id, id)).get())?.summary;
}

export async function getEnvelope(store: Store, id: string): Promise<{ summary: BundleSummary; text: string }> {
  const summary = await findSummary(store, id);
  const stored = summary && (await store.bucket.get(`bundles/${id}`));
  if (!summary || !stored) throw new HubError("not-found", "This hub has no bundle with that ID.");
  return { summary, text: await stored.text() };
}

export async function getBundle(store: Store, id: string): Promise<BundleDetail> {
  const { summary, text } = await getEnvelope(store, id);
  return fileBundle(await openDocument(BUNDLE, new TextEncoder().encode(text)), summary.receivedAt).detail;
}

/** Newest arrival first. */
export async function listBundles({ db }: Store, query: BundleQuery): Promise<Page<BundleSummary>> {
  const inCells = given(matchCell(query), (cell) =>
    exists(
      db
        .select({ id: cells.id })
        .from(cells)
        .innerJoin(evidence, eq(evidence.cell, cells.id))
        .where(and(cell, eq(evidence.bundle, bundles.seq))),
    ),
  );
  const rows = await db
    .select({ key: bundles.seq, item: bundles.summary })
    .from(bundles)
    .where(
      and(
        inCells,
        ...matchBundle(query),
        given(query.cursor, (cursor) => lt(bundles.seq, cursor)),
      ),
    )
    .orderBy(desc(bundles.seq))
    .limit(query.limit + 1);
  return toPage(rows, query.limit);
}

/**
 * Writes a bundle's rows in one atomic batch. False where another request has just done so. Rows travel as one JSON
 * parameter, since D1 allows a statement only 100.
 */
export async function indexBundle(store: Store, { summary, cells: filed, briefs }: Filing): Promise<boolean> {
  const { db } = store;
  const { id, submitter, origin, run } = summary;
  const field = (name: string): SQL => sql`it.value ->> ${name}`;
  const each = (rows: object[]): SQL => sql`json_each(${JSON.stringify(rows)}) it`;
  const bundleSeq = sql`(select seq from ${bundles} where id = ${id})`;
  const cellId = sql`(select c.id from ${cells} c where c.gpu = ${field("gpu")} and c.kernel = ${field("kernel")} and c.firmware = ${field("firmware")})`;
  const keys = filed.map(({ gpu, kernel, firmware }) => ({ ...gpu, gpu: gpu.id, kernel, firmware }));
  const cellColumns = sql.join(["gpu", "kernel", "firmware", "name", "kind", "gfx"].map(field), sql`, `);
  let touched: { id: number }[];
  try {
    [, touched] = await db.batch([
      db.insert(bundles).values({ id, submitter, origin, time: run.time, summary }),
      db
        .insert(cells)
        // SQLite needs the WHERE to tell ON CONFLICT from a join.
        .select(sql`select null, ${cellColumns}, ${run.time}, 1, 0, '[]' from ${each(keys)} where true`)
        .onConflictDoUpdate({
          target: [cells.gpu, cells.kernel, cells.firmware],
          set: { revision: sql`${cells.revision} + 1`, newest: sql`max(${cells.newest}, excluded.newest)` },
        })
        .returning({ id: cells.id }),
      db
        .insert(evidence)
        .select(
          sql`select ${cellId}, ${bundleSeq}, ${field("entries")} from ${each(filed.map((cell) => ({ ...cell, gpu: cell.gpu.id })))}`,
        ),
      db.insert(results).select(sql`select null, ${bundleSeq}, ${cellId}, it.value from ${each(briefs)}`),
    ]);
  } catch (error) {
    if (await findSummary(store, id)) return false;
    throw error;
  }
  await judgeCells(
    store,
    touched.map((cell) => cell.id),
  );
  return true;
}
