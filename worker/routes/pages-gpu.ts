import { type Context, Hono } from "hono";
import { z } from "zod";
import type { Page, Subject } from "../../schema/api.ts";
import { findBest } from "../../schema/best.ts";
import type { CellName } from "../../schema/cell.ts";
import { isNightly } from "../../schema/folding.ts";
import { viewCell } from "../../schema/matrix.ts";
import { rankSpeeds } from "../../schema/ranking.ts";
import { readFirmware, readKernel } from "../../schema/typed-versions.ts";
import { firmwareDate, kernelSeries } from "../../schema/versions.ts";
import { CellPage } from "../../web/pages/cell.tsx";
import { ChangesPage } from "../../web/pages/changes.tsx";
import { CheckPage } from "../../web/pages/check.tsx";
import { FailuresPage } from "../../web/pages/failures.tsx";
import { GapsPage } from "../../web/pages/gaps.tsx";
import { GpuPage, type GpuProps } from "../../web/pages/gpu.tsx";
import { PerformancePage } from "../../web/pages/performance.tsx";
import type { Environment, Store } from "../environment.ts";
import { HubError } from "../problems.ts";
import { ChangeQuery, CheckQuery, MAX_PAGE, MatrixQuery, SetupQuery } from "../queries.ts";
import { listBundles } from "../store/bundles.ts";
import { listCells, listSeries, loadCells, scanCells } from "../store/cells.ts";
import { listChanges } from "../store/changes.ts";
import { listGpus } from "../store/gpus.ts";
import { cellKey, cellOf } from "../store/keys.ts";
import { listTestedStacks, loadDigests } from "../store/newest.ts";
import { MAX_PAGE_BYTES, toCursor } from "../store/scan.ts";
import { listSpeeds } from "../store/speeds.ts";
import { answerCheck, listGaps } from "./answers.ts";
import { parseInput, toCsv } from "./define.ts";
import { openStore, PROFILED, readFilters, SHIPPED, show, wantsCsv } from "./page-input.ts";

/** Under /gpus. */
export const gpuPages = new Hono<Environment>();

/** As many as keep a page within 5,000 rows read, whatever its filters. */
const MAX_CELLS = 850;
const USUAL_CELLS = 200;
const SPEEDS = { limit: 200, maxPools: 1000 };
/** How many of a nightly's dates in one cell are followed across kernels. */
const FOLLOWED_DATES = 3;

const EvidenceForm = MatrixQuery.pick({ stack: true, workload: true, origin: true, trust: true });
const ListForm = MatrixQuery.pick({ workload: true, kernel: true, firmware: true, cursor: true });
const MatrixForm = EvidenceForm.extend({
  ...{ ...ListForm.shape, since: MatrixQuery.shape.since },
  view: z.enum(["kernel-firmware", "kernel-stack", "firmware-stack"]).default("kernel-firmware"),
  fold: z.literal("off").optional(),
});
const SpeedForm = ListForm.extend({ ...EvidenceForm.shape, measure: z.string().max(4000).optional() });
const CheckForm = CheckQuery.pick({ kernel: true, firmware: true, fromKernel: true, fromFirmware: true });
const ChangeForm = ListForm.extend({ axis: ChangeQuery.shape.axis, of: ChangeQuery.shape.of });
const GapForm = SetupQuery.pick({ kernel: true, firmware: true, workload: true });

/** For the forms that take one setup, into which people paste what `uname` or a package manager prints. */
const PASTED = { kernel: readKernel, fromKernel: readKernel, firmware: readFirmware, fromFirmware: readFirmware };
const CHECK_COLUMNS =
  "stack workload outcome from.verdict from.kernel from.firmware from.origin to.verdict to.kernel to.firmware to.origin to.basis to.settings advisory";

async function open<Form extends z.ZodObject>(
  context: Context<Environment>,
  form: Form,
  readers?: typeof PASTED,
): Promise<{ store: Store; query: z.infer<Form> & { gpu: string }; props: GpuProps }> {
  const { query, values, refused } = readFilters(context, form, readers);
  const store = await openStore(context);
  const id = context.req.param("id") ?? "";
  const { items } = await listGpus(store, { gpu: id, limit: 1 });
  const gpu = [...items, ...PROFILED].find((model) => model.id === id);
  if (!gpu) throw new HubError("not-found", "This hub has no results for that GPU.");
  const { origin } = new URL(context.req.url);
  return { store, query: { ...query, gpu: id }, props: { gpu, values, refused, origin, shipped: SHIPPED } };
}

gpuPages.get("/:id", async (context) => {
  const { store, query, props } = await open(context, MatrixForm);
  const { view: _view, fold: _fold, ...narrowing } = props.values;
  const isWhole = Object.keys(narrowing).length === 0;
  // With no filter to thin them, the busiest GPU's cells hold 30,000 verdicts, which nobody reads on one page.
  const isThinned = query.stack || query.workload || query.view === "firmware-stack";
  const [found, recent, digests] = await Promise.all([
    listCells(store, { ...query, limit: isThinned ? MAX_CELLS : USUAL_CELLS, maxBytes: MAX_PAGE_BYTES }),
    listBundles(store, { gpu: query.gpu, limit: 5 }),
    isWhole ? loadDigests(store, [query.gpu]) : undefined,
  ]);
  const matrix = keepWhole(found, ({ kernel }) => kernel);
  const series = isWhole && matrix.next ? (await listSeries(store, query)).items : matrix.items;
  // The home page chooses from the same candidates, so the two agree.
  const usual = findBest({ ...SHIPPED, cells: digests?.get(query.gpu)?.candidates ?? [] });
  const best = usual ?? findBest({ ...SHIPPED, cells: matrix.items });
  const isNarrowed = !usual && (!digests || matrix.next !== null);
  return show(
    context,
    GpuPage({ ...props, matrix, series, best, isNarrowed, view: query.view, bundles: recent.items }),
  );
});

/**
 * Ends a page before a group that it would cut in two: a kernel's other firmware would show as untested, and a ranking
 * would lack stacks. `isCut` where the one group is larger than a page.
 */
function keepWhole<Item extends CellName>(
  page: Page<Item>,
  groupOf: (item: Item) => string,
): Page<Item> & { isCut: boolean } {
  const end = page.items.at(-1);
  if (!page.next || !end) return { ...page, isCut: false };
  const items = page.items.filter((item) => groupOf(item) !== groupOf(end));
  const last = items.at(-1);
  return last ? { items, next: toCursor(cellKey(last)), isCut: false } : { ...page, isCut: true };
}

/** Passes the first `most` dates of a nightly in each cell, since its many dates would crowd out all else. */
function limitDates(most: number): (subject: CellName & Subject) => boolean {
  const seen = new Map<string, number>();
  return ({ kernel, firmware, stack, stackVersion, workload }) => {
    if (!isNightly(stackVersion)) return true;
    const key = `${kernel} ${firmware} ${stack} ${workload}`;
    const count = (seen.get(key) ?? 0) + 1;
    seen.set(key, count);
    return count <= most;
  };
}

gpuPages.get("/:id/cells/:kernel/:firmware", async (context) => {
  const { store, query, props } = await open(context, EvidenceForm);
  const [wrong] = props.refused;
  if (wrong) throw new HubError("bad-parameter", `${wrong.name}: ${wrong.message}`);
  const { id, kernel, firmware } = context.req.param();
  const place = parseInput(MatrixQuery.pick({ cell: true }), { cell: `${id}/${kernel}/${firmware}` });
  const [{ items }, bundles] = await Promise.all([
    listCells(store, { ...query, ...place, limit: 1 }),
    listBundles(store, { ...query, ...place, limit: 20 }),
  ]);
  if (!items[0]) throw new HubError("not-found", "This hub has no matching result for that kernel and firmware.");
  return show(context, CellPage({ ...props, cell: items[0], bundles }));
});

gpuPages.get("/:id/performance", async (context) => {
  const { store, query, props } = await open(context, SpeedForm);
  const found = await listSpeeds(store, { ...query, ...SPEEDS, stack: undefined, isWanted: limitDates(1) });
  const { items, next, isCut } = keepWhole(found, cellKey);
  const { ranked } = rankSpeeds(items, query.measure);
  const own = ranked.filter(({ stack }) => stack === (query.stack ?? ranked[0]?.stack));
  const followed = own.find(({ settings }) => Object.keys(settings).length === 0) ?? own[0] ?? ranked[0];
  const { stack, workload, metric } = followed ?? {};
  const isWanted = query.kernel ? undefined : limitDates(FOLLOWED_DATES);
  const history = followed
    ? await listSpeeds(store, { ...query, ...SPEEDS, stack, workload, metric, isWanted })
    : { items, next };
  const [cell] = followed ? await loadCells(store, [cellKey(followed)]) : [];
  const verdicts = cell ? viewCell(cell, {}, []).verdicts : [];
  return show(context, PerformancePage({ ...props, speeds: items, ranked, verdicts, next, isCut, followed, history }));
});

gpuPages.get("/:id/check", async (context) => {
  const { store, query, props } = await open(context, CheckForm, PASTED);
  const isAsked = (query.kernel || query.firmware) && props.refused.length === 0;
  const answer = isAsked ? await answerCheck(store, query) : null;
  if (answer && wantsCsv(context)) {
    // An advisory can be the whole reason for an outcome, so it has rows too.
    const advised = Object.entries(answer.advisories).flatMap(([change, all]) =>
      all.flatMap(({ id, affected }) =>
        (affected.length > 0 ? affected : [""]).map((stack) => ({
          stack,
          outcome: `advisory-${change}`,
          advisory: id,
        })),
      ),
    );
    return toCsv([...advised, ...answer.findings], CHECK_COLUMNS);
  }
  return show(context, CheckPage({ ...props, answer }));
});

gpuPages.get("/:id/changes", async (context) => {
  const { store, query, props } = await open(context, ChangeForm);
  return show(context, ChangesPage({ ...props, changes: await listChanges(store, query) }));
});

gpuPages.get("/:id/failures", async (context) => {
  const { store, query, props } = await open(context, ListForm);
  const cells = await listCells(store, { ...query, failing: "yes", limit: MAX_PAGE });
  return show(context, FailuresPage({ ...props, cells }));
});

gpuPages.get("/:id/gaps", async (context) => {
  const { store, query, props } = await open(context, GapForm, PASTED);
  // A gap is a gap in one setup, so the newest tested one stands in for what is not given.
  const { rows } = await scanCells(store, {
    gpu: query.gpu,
    kernel: query.kernel,
    firmware: query.firmware,
    limit: 20,
  });
  const tested = rows.map(({ key }) => cellOf(key)).filter(({ kernel }) => kernelSeries(kernel) !== null);
  const newest = tested.find(({ firmware }) => firmwareDate(firmware) !== null);
  const setup = { kernel: query.kernel ?? (newest ?? tested[0])?.kernel, firmware: query.firmware ?? newest?.firmware };
  const [{ items }, testedStacks] = await Promise.all([
    listGaps(store, { ...query, ...setup }),
    listTestedStacks(store, query.gpu, MAX_CELLS),
  ]);
  return show(context, GapsPage({ ...props, gaps: items, setup, testedStacks }));
});
