import { Hono } from "hono";
import { BundlePage } from "../../web/pages/bundle.tsx";
import { GpuPage } from "../../web/pages/gpu.tsx";
import { HomePage } from "../../web/pages/home.tsx";
import style from "../../web/style.css";
import type { Environment } from "../environment.ts";
import { HubError } from "../problems.ts";
import { getBundle, listBundles } from "../store/bundles.ts";
import { listCells, listGpus } from "../store/cells.ts";

const MAX_CELLS_SHOWN = 2000;

export const pages = new Hono<Environment>();

pages.get("/style.css", (context) => context.body(style, 200, { "content-type": "text/css; charset=utf-8" }));

pages.get("/", async (context) => {
  const { store } = context.var;
  const [gpus, recent] = await Promise.all([listGpus(store), listBundles(store, { limit: 10 })]);
  return context.html(HomePage({ gpus, bundles: recent.items, origin: new URL(context.req.url).origin }));
});

pages.get("/gpus/:id", async (context) => {
  const { store } = context.var;
  const [gpu] = await listGpus(store, context.req.param("id"));
  if (!gpu) throw new HubError("not-found", "This hub has no results for that GPU.");
  const [matrix, recent] = await Promise.all([
    listCells(store, { gpu: gpu.id, limit: MAX_CELLS_SHOWN }),
    listBundles(store, { gpu: gpu.id, limit: 20 }),
  ]);
  return context.html(GpuPage({ gpu, cells: matrix.items, bundles: recent.items }));
});

pages.get("/bundles/:id", async (context) =>
  context.html(BundlePage({ bundle: await getBundle(context.var.store, context.req.param("id")) })),
);
