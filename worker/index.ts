import { drizzle } from "drizzle-orm/d1";
import { type Context, Hono } from "hono";
import { cors } from "hono/cors";
import { etag } from "hono/etag";
import { secureHeaders } from "hono/secure-headers";
import { ErrorPage } from "../web/pages/error.tsx";
import type { Environment } from "./environment.ts";
import { HubError, toProblem } from "./problems.ts";
import { API_PATH, api } from "./routes/api.ts";
import { pages } from "./routes/pages.ts";

const app = new Hono<Environment>();

app.use(
  secureHeaders({
    contentSecurityPolicy: {
      defaultSrc: ["'none'"],
      styleSrc: ["'self'"],
      imgSrc: ["'self'", "data:"],
      formAction: ["'self'"],
      baseUri: ["'none'"],
      frameAncestors: ["'none'"],
    },
    crossOriginResourcePolicy: false,
    strictTransportSecurity: false,
  }),
);
app.use(`${API_PATH}/*`, cors({ allowMethods: ["GET", "HEAD"] }));
app.get("*", etag());
app.use(async (context, next) => {
  context.set("store", { db: drizzle(context.env.DB), bucket: context.env.BUNDLES });
  await next();
  // Kept, but checked against the ETag each time, so that an upload shows at once.
  if (!context.res.headers.has("cache-control")) context.header("cache-control", "no-cache");
});

app.route(API_PATH, api);
app.route("/", pages);

app.notFound((context) => answerWith(new HubError("not-found", "There is nothing at this address."), context));
app.onError(answerWith);

async function answerWith(error: Error, context: Context): Promise<Response> {
  const problem = toProblem(error);
  const isApi = context.req.path.startsWith("/api/");
  return new Response(isApi ? JSON.stringify(problem) : String(await ErrorPage({ problem })), {
    status: problem.status,
    headers: {
      "content-type": isApi ? "application/problem+json" : "text/html; charset=utf-8",
      "cache-control": "no-store",
    },
  });
}

export default app;
