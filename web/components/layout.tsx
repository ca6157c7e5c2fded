import { html } from "hono/html";
import type { Child } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";

export type Html = JSX.Element;

const ICON =
  "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E%3Crect width='16' height='16' rx='3' fill='%23166b3f'/%3E%3Cpath d='M4 8.5l3 3 5-7' fill='none' stroke='white' stroke-width='2'/%3E%3C/svg%3E";

export function Layout({ title, children }: { title: string; children: Child }): Html {
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${title} · Knowngood`}</title>
        <link rel="icon" href={ICON} />
        <link rel="stylesheet" href="/style.css" />
      </head>
      <body>
        <header class="site">
          <a class="brand" href="/">
            Knowngood
          </a>
          <nav aria-label="Site">
            <a href="/">GPUs</a>
            <a href="/api/v1/openapi.json">API</a>
          </nav>
        </header>
        <main>{children}</main>
        <footer class="site">
          A signature shows which key sent a result. It does not show that the result is true.
        </footer>
      </body>
    </html>
  );
  return html`<!doctype html>${page}`;
}

/** A table that scrolls sideways on a narrow screen, by keyboard too. */
export function Table({ label, head, children }: { label: string; head: Child[]; children: Child }): Html {
  return (
    <section class="scroll" aria-label={label} tabindex={0}>
      <table>
        <thead>
          <tr>
            {head.map((title) => (
              <th scope="col">{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </section>
  );
}

/** Names and values. One without a value is left out. */
export function Facts({ facts }: { facts: [string, Child][] }): Html {
  return (
    <dl class="facts">
      {facts
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </>
        ))}
    </dl>
  );
}
