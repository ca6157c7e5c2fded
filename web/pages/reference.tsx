import { z } from "zod";
import { Prose } from "../components/evidence.tsx";
import { Facts, type Html, Layout } from "../components/layout.tsx";

const Parameter = z.object({
  name: z.string(),
  required: z.boolean().optional(),
  description: z.string().optional(),
  schema: z.object({
    type: z.unknown().optional(),
    enum: z.array(z.unknown()).optional(),
    default: z.unknown().optional(),
  }),
});

/** What the page needs of the OpenAPI document. */
const Document = z.object({
  paths: z.record(
    z.string(),
    z.record(z.string(), z.object({ summary: z.string(), parameters: z.array(Parameter).default([]) })),
  ),
});

/** Queries for the routes that need one, or are best shown with one. */
const EXAMPLES: Record<string, string> = {
  "/matrix": "gpu=gfx1151&kernel=6.18..",
  "/performance": "gpu=gfx1151&workload=llama-cpp",
  "/check": "gpu=gfx1151&fromKernel=6.17.9&kernel=6.18.5&firmware=20260110",
  "/recommend": "gpu=radeon-8060s&kernel=6.18.5&firmware=20251125&workload=llama-cpp",
  "/gaps": "gpu=radeon-8060s&kernel=6.18.5&firmware=20260110",
  "/changes": "gpu=radeon-8060s&axis=firmware",
  "/badge": "gpu=radeon-8060s",
};

export function ReferencePage({ document, origin }: { document: unknown; origin: string }): Html {
  const routes = Object.entries(Document.parse(document).paths)
    .filter(([path]) => !path.startsWith("/admin"))
    .flatMap(([path, methods]) => Object.entries(methods).map(([method, route]) => ({ path, method, ...route })));
  return (
    <Layout title="API" data={{ OpenAPI: "/api/v1/openapi.json" }}>
      <h1>API</h1>
      <p class="lead prose">
        Everything is under <code>/api/v1</code>. Reading needs no key and is open to any site. A list is{" "}
        <code>{"{items, next}"}</code>: pass <code>next</code> as <code>cursor</code> until it is null, since a page may
        be empty and still have one. Errors are RFC 9457 problems with a stable <code>code</code>.{" "}
        <a href="/api/v1/openapi.json">The OpenAPI document</a> has every field.
      </p>
      {routes.map(({ path, method, summary, parameters }) => {
        const example = `/api/v1${path}${EXAMPLES[path] ? `?${EXAMPLES[path]}` : ""}`;
        return (
          <article class="panel">
            <h2>
              <code>{`${method.toUpperCase()} ${path}`}</code>
            </h2>
            <p>
              <Prose text={summary} />
            </p>
            {method === "get" && !path.includes("{") && (
              <pre>
                curl '<a href={example}>{origin + example}</a>'
              </pre>
            )}
            {parameters.length > 0 && (
              <details>
                <summary>Parameters</summary>
                <Facts facts={parameters.map((it) => [it.name, <Prose text={describeParameter(it)} />])} />
              </details>
            )}
          </article>
        );
      })}
    </Layout>
  );
}

function describeParameter({ required, description, schema }: z.infer<typeof Parameter>): string {
  const choices = schema.enum && `One of ${schema.enum.map((it) => `\`${it}\``).join(", ")}.`;
  const usual = schema.default !== undefined && `By default \`${schema.default}\`.`;
  return [required && "Required.", description, choices, usual].filter(Boolean).join(" ") || "One value.";
}
