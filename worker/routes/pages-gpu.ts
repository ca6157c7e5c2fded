import { type Context, Hono } from "hono";
import { z } from "zod";
import { rankSpeeds } from "../../schema/ranking.ts";
import { CellPage } from "../../web/pages/cell.tsx";
import { CheckPage } from "../../web/pages/check.tsx";
import { GpuPage, type GpuProps } from "../../web/pages/gpu.tsx";
import { ChangesPage, FailuresPage, GapsPage } from "../../web/pages/lists.tsx";
import { PerformancePage } from "../../web/pages/performance.tsx";
import type { Environment, Store } from "../environment.ts";
import { HubError } from "../problems.ts";
import { ChangeQuery, CheckQuery, MAX_PAGE, MatrixQuery, SetupQuery } from "../queries.ts";
import { listBundles } from "../store/bundles.ts";
import { listCells } from "../store/cells.ts";
import { listChanges } from "../store/changes.ts";
import { listGpus } from "../store/gpus.ts";
import { MAX_PAGE_BYTES } from "../store/scan.ts";
import { listSpeeds } from "../store/speeds.ts";
import { answerCheck, listGaps } from "./answers.ts";
import { parseInput } from "./define.ts";
import { openStore, readForm, SHIPPED } from "./page-input.ts";

/** Under /gpus. */
export const gpuPages = new Hono<Environment>();

/** As many as keep a page within 5,000 rows read, whatever its filters. */
const MAX_CELLS = 850;
const MAX_SPEEDS = 250;

const EvidenceForm = MatrixQuery.pick({ stack: true, workload: true, origin: true, trust: true });
const ListForm = MatrixQuery.pick({ workload: true, kernel: true, firmware: true, cursor: true });
const MatrixForm = EvidenceForm.extend({
  ...{ ...ListForm.shape, since: MatrixQuery.shape.since },
  view: z.enum(["kernel-firmware", "kernel-stack", "firmware-stack"]).default("kernel-firmware"),
  fold: z.literal("off").optional(),
});
const SpeedForm = ListForm.extend({ stack: MatrixQuery.shape.stack, measure: z.string().max(4000).optional() });
const CheckForm = CheckQuery.pick({ kernel: true, firmware: true, fromKernel: true, fromFirmware: true });
const ChangeForm = ListForm.extend({ axis: ChangeQuery.shape.axis, of: ChangeQuery.shape.of });
const GapForm = SetupQuery.pick({ kernel: true, firmware: true, workload: true });

async function open<Form extends z.ZodObject>(
  context: Context<Environment>,
  form: Form,
): Promise<{ store: Store; query: z.infer<Form> & { gpu: string }; props: GpuProps }> {
  const { query, values } = readForm(context, form);
  const store = await openStore(context);
  const id = context.req.param("id") ?? "";
  const gpu = (await listGpus(store, { gpu: id, limit: 1 })).items.find((model) => model.id === id);
  if (!gpu) throw new HubError("not-found", "This hub has no results for that GPU.");
  return { store, query: { ...query, gpu: id }, props: { gpu, values, shipped: SHIPPED } };
}

gpuPages.get("/:id", async (context) => {
  const { store, query, props } = await open(context, MatrixForm);
  const [matrix, recent] = await Promise.all([
    listCells(store, { ...query, limit: MAX_CELLS, maxBytes: MAX_PAGE_BYTES }),
    listBundles(store, { gpu: query.gpu, limit: 10 }),
  ]);
  return context.html(GpuPage({ ...props, matrix, view: query.view, bundles: recent.items }));
});

gpuPages.get("/:id/cells/:kernel/:firmware", async (context) => {
  const { store, query, props } = await open(context, EvidenceForm);
  const { id, kernel, firmware } = context.req.param();
  const place = parseInput(MatrixQuery.pick({ cell: true }), { cell: `${id}/${kernel}/${firmware}` });
  const [{ items }, bundles] = await Promise.all([
    listCells(store, { ...query, ...place, limit: 1 }),
    listBundles(store, { ...query, ...place, limit: 20 }),
  ]);
  if (!items[0]) throw new HubError("not-found", "This hub has no matching result for that kernel and firmware.");
  return context.html(CellPage({ ...props, cell: items[0], bundles }));
});

gpuPages.get("/:id/performance", async (context) => {
  const { store, query, props } = await open(context, SpeedForm);
  const { items, next } = await listSpeeds(store, { ...query, stack: undefined, limit: MAX_SPEEDS });
  const { measures, ranked } = rankSpeeds(items, query.measure);
  const followed = ranked.find(({ stack }) => stack === query.stack) ?? ranked[0];
  const { stack, workload, metric } = followed ?? {};
  const history = followed
    ? await listSpeeds(store, { ...query, stack, workload, metric, limit: MAX_SPEEDS })
    : { items, next };
  return context.html(PerformancePage({ ...props, measures, ranked, next, followed, history }));
});

gpuPages.get("/:id/check", async (context) => {
  const { store, query, props } = await open(context, CheckForm);
  const answer = query.kernel || query.firmware ? await answerCheck(store, query) : null;
  return context.html(CheckPage({ ...props, answer }));
});

gpuPages.get("/:id/changes", async (context) => {
  const { store, query, props } = await open(context, ChangeForm);
  return context.html(ChangesPage({ ...props, changes: await listChanges(store, query) }));
});

gpuPages.get("/:id/failures", async (context) => {
  const { store, query, props } = await open(context, ListForm);
  const cells = await listCells(store, { ...query, failing: "yes", limit: MAX_PAGE });
  return context.html(FailuresPage({ ...props, cells }));
});

gpuPages.get("/:id/gaps", async (context) => {
  const { store, query, props } = await open(context, GapForm);
  const { items } = await listGaps(store, query);
  return context.html(GapsPage({ ...props, gaps: items, origin: new URL(context.req.url).origin }));
});
