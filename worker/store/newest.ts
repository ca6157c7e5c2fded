import { and, desc, sql } from "drizzle-orm";
import type { MatrixCell } from "../../schema/api.ts";
import { unique } from "../../schema/collections.ts";
import { viewCell } from "../../schema/matrix.ts";
import type { Store } from "../environment.ts";
import { ADVISORIES } from "../shipped.ts";
import { loadCells } from "./cells.ts";
import { gpuPrefix, under, within } from "./keys.ts";
import { publishedCells } from "./published.ts";
import { MAX_PAGE_BYTES } from "./scan.ts";
import { cells } from "./tables.ts";

const EACH = 8;

/** For several models at once: their cells with the newest kernels, the newest trusted ones, and the published ones. */
export async function loadNewestCells(store: Store, models: string[]): Promise<MatrixCell[]> {
  const { db, policy } = store;
  const [first, ...rest] = [sql`trusted = 1`, undefined].flatMap((only) =>
    models.map((model) =>
      db
        .select({ key: cells.key, bytes: cells.bytes })
        .from(cells)
        .where(and(within(cells.key, under(gpuPrefix(model))), only))
        .orderBy(desc(cells.key))
        .limit(EACH),
    ),
  );
  let bytes = 0;
  const chosen = (first ? (await db.batch([first, ...rest])).flat() : []).filter((row) => {
    bytes += row.bytes;
    return bytes <= MAX_PAGE_BYTES;
  });
  const records = await loadCells(store, unique([...chosen.map(({ key }) => key), ...publishedCells(policy).keys()]));
  return records.map((cell) => viewCell(cell, {}, ADVISORIES));
}
