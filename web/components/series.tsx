import type { MatrixCell } from "../../schema/api.ts";
import { groupBy } from "../../schema/collections.ts";
import { VERDICTS } from "../../schema/verdict.ts";
import { link, type Query } from "../links.ts";
import type { Html } from "./layout.tsx";
import { Shares } from "./marks.tsx";

/** Fewer cells than this are taken in at a glance as they are. */
const LEAST_CELLS = 12;
const MAX_SERIES = 12;

/** Each kernel series with its verdicts counted, as a way into a long matrix. `cells` have the newest kernel first. */
export function SeriesStrip({
  cells,
  path,
  values,
}: {
  cells: MatrixCell[];
  path: string;
  values: Query;
}): Html | null {
  const judged = cells.filter(({ series, verdicts }) => series !== null && verdicts.length > 0);
  const all = [...groupBy(judged, ({ series }) => series)].slice(0, MAX_SERIES);
  if (judged.length < LEAST_CELLS || all.length < 2) return null;
  return (
    <nav class="series" aria-label="Kernel series">
      {all.map(([series, own]) => {
        const sums = VERDICTS.map((kind) => [kind, own.reduce((sum, { counts }) => sum + counts[kind], 0)] as const);
        const total = sums.reduce((sum, [, count]) => sum + count, 0);
        const counts = Object.fromEntries(sums);
        return (
          <a href={link(path, { ...values, kernel: series })}>
            <b>{series}</b>
            <Shares counts={counts} />
            <small>{`${counts.works} of ${total} work`}</small>
          </a>
        );
      })}
    </nav>
  );
}
