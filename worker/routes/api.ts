import { createRoute, OpenAPIHono } from "@hono/zod-openapi";
import { z } from "zod";
import { version } from "../../package.json";
import {
  BundleDetail,
  BundleSummary,
  GpuSummary,
  Health,
  ListedResult,
  MatrixCell,
  Problem,
  pageOf,
  Receipt,
} from "../../schema/api.ts";
import { BUNDLE_FORMAT } from "../../schema/bundle.ts";
import { Envelope } from "../../schema/envelope.ts";
import { Sha256 } from "../../schema/identifiers.ts";
import type { Environment } from "../environment.ts";
import { ingest } from "../ingest.ts";
import { HubError } from "../problems.ts";
import { getBundle, getEnvelope, listBundles } from "../store/bundles.ts";
import { listCells, listGpus } from "../store/cells.ts";
import { BundleQuery, MatrixQuery, ResultQuery } from "../store/filters.ts";
import { listResults } from "../store/results.ts";
import { bundles } from "../store/tables.ts";

export const API_PATH = "/api/v1";

export const api = new OpenAPIHono<Environment>({
  defaultHook(result) {
    if (!result.success) throw badParameters(result.error);
  },
});

export function badParameters({ issues }: z.ZodError): HubError {
  const errors = issues.slice(0, 20).map(({ path, message }) => [...path, message.slice(0, 200)].join(": "));
  return new HubError("bad-parameter", errors.join("; "), errors);
}

type Answer<Schema> = { description: string; content: { "application/json": { schema: Schema } } };

function json<Schema extends z.ZodType>(description: string, schema: Schema): Answer<Schema> {
  return { description, content: { "application/json": { schema } } };
}

const problem = {
  description: "An RFC 9457 problem, with a stable `code`.",
  content: { "application/problem+json": { schema: Problem } },
};
const NoQuery = z.strictObject({});
const byId = { params: z.object({ id: Sha256 }), query: NoQuery };

// Registered apart from its handler: the body must be bounded and verified as bytes, before anything parses it.
api.openAPIRegistry.registerPath({
  method: "post",
  path: "/bundles",
  summary: "Upload a signed bundle",
  request: { body: { required: true, ...json("A DSSE envelope, as `knowngood bundle` writes it.", Envelope) } },
  responses: { 201: json("It is stored.", Receipt), 200: json("The hub already had it.", Receipt), default: problem },
});
api.post("/bundles", async (context) => {
  const { id, created } = await ingest(context.var.store, context.req.raw);
  const url = new URL(`/bundles/${id}`, context.req.url).href;
  return context.json({ id, url }, created ? 201 : 200, { location: `${API_PATH}/bundles/${id}` });
});

api.openapi(
  createRoute({
    method: "get",
    path: "/bundles",
    summary: "List bundles, the latest to arrive first",
    request: { query: BundleQuery },
    responses: { 200: json("A page of bundles.", pageOf(BundleSummary)), 400: problem },
  }),
  async (context) => context.json(await listBundles(context.var.store, context.req.valid("query")), 200),
);

api.openapi(
  createRoute({
    method: "get",
    path: "/bundles/{id}",
    summary: "Get a bundle's setup and results",
    request: byId,
    responses: { 200: json("The bundle.", BundleDetail), 400: problem, 404: problem },
  }),
  async (context) => context.json(await getBundle(context.var.store, context.req.valid("param").id), 200),
);

api.openapi(
  createRoute({
    method: "get",
    path: "/bundles/{id}/envelope",
    summary: "Get a bundle as it was signed",
    request: byId,
    responses: { 200: json("The envelope, for `knowngood verify`.", Envelope), 400: problem, 404: problem },
  }),
  async (context) => {
    const { text } = await getEnvelope(context.var.store, context.req.valid("param").id);
    return context.json(Envelope.parse(JSON.parse(text)), 200);
  },
);

api.openapi(
  createRoute({
    method: "get",
    path: "/gpus",
    summary: "List the GPU and CPU models that have results",
    request: { query: NoQuery },
    responses: { 200: json("The models.", pageOf(GpuSummary)), 400: problem },
  }),
  async (context) => context.json({ items: await listGpus(context.var.store), next: null }, 200),
);

api.openapi(
  createRoute({
    method: "get",
    path: "/matrix",
    summary: "List cells (GPU x kernel x firmware) with their verdicts",
    request: { query: MatrixQuery },
    responses: {
      200: json("A page of cells. With filters it may be short and still have a `next`.", pageOf(MatrixCell)),
      400: problem,
    },
  }),
  async (context) => context.json(await listCells(context.var.store, context.req.valid("query")), 200),
);

api.openapi(
  createRoute({
    method: "get",
    path: "/results",
    summary: "List results, the latest to arrive first",
    request: { query: ResultQuery },
    responses: { 200: json("A page of results.", pageOf(ListedResult)), 400: problem },
  }),
  async (context) => context.json(await listResults(context.var.store, context.req.valid("query")), 200),
);

api.openapi(
  createRoute({
    method: "get",
    path: "/health",
    summary: "Check that the database and the bucket answer",
    responses: { 200: json("The hub is ready.", Health), 503: problem },
  }),
  async (context) => {
    const { db, bucket } = context.var.store;
    await Promise.all([db.select({ seq: bundles.seq }).from(bundles).limit(1), bucket.head("health")]).catch(() => {
      throw new HubError(
        "unavailable",
        "The database or the bucket does not answer. Have the migrations been applied?",
      );
    });
    return context.json({ status: "ok" as const, bundleFormat: BUNDLE_FORMAT }, 200, { "cache-control": "no-store" });
  },
);

api.doc31("/openapi.json", {
  openapi: "3.1.0",
  info: { title: "Knowngood hub", version },
  servers: [{ url: API_PATH }],
});
