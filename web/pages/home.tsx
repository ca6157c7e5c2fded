import type { BundleSummary, GpuSummary } from "../../schema/api.ts";
import { compareText } from "../../schema/collections.ts";
import { BundleList } from "../components/bundle-list.tsx";
import { type Html, Layout } from "../components/layout.tsx";
import { plural } from "../format.ts";

export function HomePage({
  gpus,
  bundles,
  origin,
}: {
  gpus: GpuSummary[];
  bundles: BundleSummary[];
  origin: string;
}): Html {
  const sorted = gpus.toSorted(
    (left, right) => compareText(right.kind, left.kind) || compareText(left.name, right.name),
  );
  return (
    <Layout title="What works on which kernel">
      <h1>What works on which kernel and firmware</h1>
      <p class="lead">Signed results from real machines, and results that others have published.</p>
      {sorted.length === 0 && <p class="empty">This hub has no results yet.</p>}
      <ul class="cards">
        {sorted.map(({ id, name, kind, gfx, cells, newest }) => (
          <li>
            <a href={`/gpus/${id}`}>
              <b>{name}</b>
              <small>{[gfx ?? kind.toUpperCase(), plural(cells, "setup"), newest.slice(0, 10)].join(" · ")}</small>
            </a>
          </li>
        ))}
      </ul>
      <h2>Add your machine</h2>
      <pre>{`knowngood run --upload --hub ${origin}`}</pre>
      <p>What you upload goes into the public domain (CC0).</p>
      {bundles.length > 0 && (
        <>
          <h2>Latest uploads</h2>
          <BundleList bundles={bundles} />
        </>
      )}
    </Layout>
  );
}
