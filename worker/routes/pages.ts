import { Hono } from "hono";
import { BundlePage } from "../../web/pages/bundle.tsx";
import { GpuPage } from "../../web/pages/gpu.tsx";
import { HomePage } from "../../web/pages/home.tsx";
import style from "../../web/style.css";
import type { Environment } from "../environment.ts";
import { HubError } from "../problems.ts";
import { MAX_PAGE } from "../queries.ts";
import { getBundle, listBundles } from "../store/bundles.ts";
import { listCells } from "../store/cells.ts";
import { listGpus } from "../store/gpus.ts";
import { settled } from "./define.ts";

/** A page makes several queries of its own, and a request may make ten. */
const ROUNDS = 1;

export const pages = new Hono<Environment>();

pages.get("/style.css", (context) => context.body(style, 200, { "content-type": "text/css; charset=utf-8" }));

pages.get("/", async (context) => {
  const store = await settled(context, ROUNDS);
  const [gpus, recent] = await Promise.all([listGpus(store, { limit: MAX_PAGE }), listBundles(store, { limit: 10 })]);
  return context.html(HomePage({ gpus: gpus.items, bundles: recent.items, origin: new URL(context.req.url).origin }));
});

pages.get("/gpus/:id", async (context) => {
  const store = await settled(context, ROUNDS);
  const id = context.req.param("id");
  const gpu = (await listGpus(store, { gpu: id, limit: 1 })).items.find((model) => model.id === id);
  if (!gpu) throw new HubError("not-found", "This hub has no results for that GPU.");
  const [matrix, recent] = await Promise.all([
    listCells(store, { gpu: gpu.id, limit: MAX_PAGE }),
    listBundles(store, { gpu: gpu.id, limit: 20 }),
  ]);
  return context.html(GpuPage({ gpu, cells: matrix.items, bundles: recent.items }));
});

pages.get("/bundles/:id", async (context) =>
  context.html(BundlePage({ bundle: await getBundle(context.var.store, context.req.param("id")) })),
);
