import type { BundleSummary, GpuSummary, MatrixCell } from "../../schema/api.ts";
import { findBest } from "../../schema/best.ts";
import { compareText, unique } from "../../schema/collections.ts";
import { BundleList } from "../components/bundle-list.tsx";
import { type Html, Layout } from "../components/layout.tsx";
import { Mark } from "../components/marks.tsx";
import { formatFirmware, plural } from "../format.ts";
import { cellLink, listLinks } from "../links.ts";
import type { Shipped } from "../shipped.ts";
import { describeCombination } from "./gpu.tsx";
import { SearchBox } from "./search.tsx";

interface HomeProps {
  gpus: GpuSummary[];
  /** Those with the newest kernels. */
  cells: MatrixCell[];
  bundles: BundleSummary[];
  origin: string;
  shipped: Shipped;
}

export function HomePage({ gpus, cells, bundles, origin, shipped }: HomeProps): Html {
  const broken = cells
    .map((cell) => ({ cell, verdicts: cell.verdicts.filter(({ verdict }) => verdict === "broken") }))
    .filter(({ verdicts }) => verdicts.length > 0)
    .sort((left, right) => compareText(right.cell.newest, left.cell.newest))
    .slice(0, 6);
  const cards = gpus.map(({ id, name, kind, gfx, cells: count }) => {
    const own = cells.filter(({ gpu }) => gpu === id);
    const best = findBest({ ...shipped, cells: own });
    return (
      <li>
        <a href={`/gpus/${id}`}>
          <b>{name}</b>
          <small>{[gfx ?? kind.toUpperCase(), plural(count, "setup")].join(" · ")}</small>
          {best ? (
            <span class="names">
              <Mark of="works" /> {describeCombination(best)}
              <small>{`${best.verdicts[0].origin}${best.verdicts.every((it) => it.confirmed) ? "" : " · unconfirmed"}`}</small>
            </span>
          ) : (
            // Only some cells of some models are loaded, so a card cannot say that nothing works.
            <span class="names">
              {own.length > 0 ? "No recommendation among its newest setups" : "See its results"}
            </span>
          )}
        </a>
      </li>
    );
  });
  return (
    <Layout title="What works on which kernel" data={{ ...listLinks("gpus"), Feed: "/api/v1/feed" }}>
      <div class="hero">
        <h1>Does it work on my kernel?</h1>
        <p class="lead">
          Which kernel, firmware and ROCm or Vulkan stack work together on an AMD GPU, from signed results and cited
          sources.
        </p>
        <SearchBox text="" />
      </div>
      <h2>GPUs</h2>
      {gpus.length === 0 ? (
        <p class="empty">This hub has no results yet. Yours could be the first.</p>
      ) : (
        <ul class="cards">{cards.slice(0, 12)}</ul>
      )}
      {cards.length > 12 && (
        <details class="more">
          <summary>{`${cards.length - 12} more`}</summary>
          <ul class="cards">{cards.slice(12)}</ul>
        </details>
      )}
      {broken.length > 0 && (
        <>
          <h2>Recent breakages</h2>
          <ul class="rows">
            {broken.map(({ cell, verdicts }) => (
              <li>
                <Mark of="broken" />{" "}
                <a
                  href={cellLink(cell)}
                >{`${cell.name}, Linux ${cell.kernel}, firmware ${formatFirmware(cell.firmware)}`}</a>
                <small>
                  {[
                    unique(verdicts.map(({ stack }) => stack))
                      .slice(0, 8)
                      .join(", "),
                    ...unique(verdicts.map((it) => it.origin)),
                    cell.newest.slice(0, 10),
                  ].join(" · ")}
                </small>
              </li>
            ))}
          </ul>
        </>
      )}
      <h2>Add your machine</h2>
      <pre>{`knowngood run standard --upload --hub ${origin}`}</pre>
      <p>
        It asks before a large download and before the first upload.{" "}
        <a href="/privacy">No host name, path or log is sent</a>.
      </p>
      {bundles.length > 0 && (
        <>
          <h2>Latest uploads</h2>
          <BundleList bundles={bundles} />
        </>
      )}
    </Layout>
  );
}
