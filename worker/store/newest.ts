import { and, desc, sql } from "drizzle-orm";
import type { Change } from "../../schema/answers.ts";
import type { MatrixCell } from "../../schema/api.ts";
import { compareChanges, findVerdictChanges } from "../../schema/changes.ts";
import { compareText, groupBy, unique } from "../../schema/collections.ts";
import { viewCell } from "../../schema/matrix.ts";
import { firmwareDate, kernelSeries } from "../../schema/versions.ts";
import type { Store } from "../environment.ts";
import type { SetupQuery } from "../queries.ts";
import { ADVISORIES } from "../shipped.ts";
import { loadCells, scanCells } from "./cells.ts";
import { weighChanges } from "./changes.ts";
import { read, readEach } from "./database.ts";
import { cellKey, cellOf, gpuPrefix, under, within } from "./keys.ts";
import { publishedCells } from "./published.ts";
import { MAX_PAGE_BYTES } from "./scan.ts";
import { cells } from "./tables.ts";

/** How many models one request may ask about. */
export const MAX_MODELS = 24;
/** How many of a model's cells are looked at, and how many of each kind are loaded. */
const WINDOW = 100;
const EACH = { trusted: 6, promising: 6, newest: 16 };
/** Each model has a share of its own, so its cells are the same whichever others are asked about. */
const MAX_MODEL_BYTES = MAX_PAGE_BYTES / MAX_MODELS;
/** A cell with an earlier one of these is more likely to hold the recommended setup. */
const PROMISES = ["verd=works", "orig=measured", "conf=works"];
const MAX_WEIGHED = 120;

/** What the home page and a GPU's page know of a model without reading all its cells. */
export interface Digest {
  /** Those that the recommended setup is chosen from. */
  candidates: MatrixCell[];
  /** Those with the newest kernels, with none left out between them. */
  newest: MatrixCell[];
}

interface Row {
  key: string;
  bytes: number;
  promise: string;
}

export async function loadDigests(store: Store, models: string[]): Promise<Map<string, Digest>> {
  const { db, policy } = store;
  const promise = sql.join(
    PROMISES.map((tag) => sql`(instr(${cells.tags}, ${` ${tag} `}) > 0)`),
    sql` || `,
  );
  const windows = models.flatMap((model) =>
    [
      { only: undefined, count: WINDOW },
      { only: sql`trusted = 1`, count: EACH.trusted },
    ].map(({ only, count }) =>
      db
        .select({ key: cells.key, bytes: cells.bytes, promise: sql<string>`${promise}`.as("promise") })
        .from(cells)
        .where(and(within(cells.key, under(gpuPrefix(model))), only))
        .orderBy(desc(cells.key))
        .limit(count),
    ),
  );
  const found = await readEach(db, windows);
  const choices = models.map((model, place) => {
    const shipped = [...publishedCells(policy).keys()].filter((key) => key.startsWith(gpuPrefix(model)));
    return { model, ...choose(found[2 * place] ?? [], found[2 * place + 1] ?? [], shipped) };
  });
  const records = await loadCells(
    store,
    choices.flatMap(({ keys }) => keys),
  );
  const byModel = groupBy(
    records.map((cell) => viewCell(cell, {}, ADVISORIES)),
    ({ gpu }) => gpu,
  );
  return new Map(
    choices.map(({ model, gap }) => {
      const candidates = byModel.get(model) ?? [];
      return [model, { candidates, newest: candidates.filter((cell) => cellKey(cell) > gap) }];
    }),
  );
}

/** `gap` is the key of the newest cell that is left out. */
function choose(window: Row[], trusted: Row[], shipped: string[]): { keys: string[]; gap: string } {
  const promising = window.toSorted((left, right) => compareText(right.promise, left.promise));
  const keys = new Set<string>();
  let spent = 0;
  for (const { key, bytes } of [...trusted, ...promising.slice(0, EACH.promising), ...window.slice(0, EACH.newest)]) {
    if (keys.has(key) || spent + bytes > MAX_MODEL_BYTES) continue;
    keys.add(key);
    spent += bytes;
  }
  const all = unique([...keys, ...shipped]);
  return { keys: all, gap: window.find(({ key }) => !all.includes(key))?.key ?? "" };
}

/** What broke between neighbouring kernels or firmware, the most recently reported first. */
export async function listRecentBreakages(store: Store, digests: Iterable<Digest>): Promise<Change[]> {
  const newest = [...digests].flatMap((digest) => digest.newest);
  const byTime = (left: Change, right: Change): number =>
    compareText(right.after.verdict?.newest ?? "", left.after.verdict?.newest ?? "");
  const broke = (["kernel", "firmware"] as const)
    .flatMap((axis) => findVerdictChanges(newest, axis))
    .filter(({ kind }) => kind === "broke")
    .sort(byTime);
  const weighed = broke.length > 0 ? await weighChanges(store, broke.slice(0, MAX_WEIGHED)) : [];
  return weighed.sort((left, right) => byTime(left, right) || compareChanges(left, right));
}

/** The stacks that have a verdict in any of a model's newest `count` cells, or in a published one. */
export async function listTestedStacks({ db, policy }: Store, model: string, count: number): Promise<string[]> {
  const isOwn = within(cells.key, under(gpuPrefix(model)));
  const rows = await read(
    db,
    db.select({ tags: cells.tags }).from(cells).where(isOwn).orderBy(desc(cells.key)).limit(count),
  );
  const shipped = [...publishedCells(policy).values()].filter(({ gpu }) => gpu.id === model);
  return unique([
    ...rows.flatMap(({ tags }) => tags.match(/(?<= stac=)\S+/g) ?? []),
    ...shipped.flatMap(({ tiers }) => tiers.map(({ stack }) => stack)),
  ]);
}

/** A gap is a gap in one setup, so the newest tested one stands in for what is not given. */
export async function completeSetup(
  store: Store,
  { gpu, kernel, firmware }: SetupQuery,
): Promise<Pick<SetupQuery, "kernel" | "firmware">> {
  const { rows } = await scanCells(store, { gpu, kernel, firmware, limit: 20 });
  const tested = rows.map(({ key }) => cellOf(key)).filter((cell) => kernelSeries(cell.kernel) !== null);
  const newest = tested.find((cell) => firmwareDate(cell.firmware) !== null);
  return { kernel: kernel ?? (newest ?? tested[0])?.kernel, firmware: firmware ?? newest?.firmware };
}
