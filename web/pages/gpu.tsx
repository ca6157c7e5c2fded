import type { BundleSummary, GpuSummary, MatrixCell } from "../../schema/api.ts";
import type { Verdict } from "../../schema/verdict.ts";
import { BundleList } from "../components/bundle-list.tsx";
import { type Html, Layout } from "../components/layout.tsx";
import { Mark } from "../components/marks.tsx";
import { Matrix } from "../components/matrix.tsx";
import { plural } from "../format.ts";

const LEGEND: [Verdict, string][] = [
  ["works", "passes with default settings"],
  ["needs-settings", "passes only with the settings named"],
  ["mixed", "a fifth or more of submitters disagree"],
  ["broken", "fails with all settings tried"],
  ["untested", "no evidence"],
];

export function GpuPage({
  gpu,
  cells,
  bundles,
}: {
  gpu: GpuSummary;
  cells: MatrixCell[];
  bundles: BundleSummary[];
}): Html {
  return (
    <Layout title={gpu.name}>
      <h1>{gpu.name}</h1>
      <p class="lead">
        {`${gpu.gfx ?? gpu.kind.toUpperCase()} · ${plural(gpu.cells, "setup")} · `}
        <a href={`/api/v1/matrix?gpu=${gpu.id}`}>Matrix as JSON</a> ·{" "}
        <a href={`/api/v1/results?gpu=${gpu.id}`}>Results as JSON</a>
      </p>
      {gpu.kind === "cpu" && <p>These results used no GPU, so they are filed under the CPU.</p>}
      {cells.length < gpu.cells && (
        <p>{`Only the ${cells.length} setups with the newest kernels are shown here. The JSON has them all.`}</p>
      )}
      <Matrix cells={cells} />
      <ul class="legend">
        {LEGEND.map(([verdict, meaning]) => (
          <li>
            <Mark of={verdict} /> {meaning}
          </li>
        ))}
      </ul>
      {bundles.length > 0 && (
        <>
          <h2>Latest uploads</h2>
          <BundleList bundles={bundles} gpu={gpu.id} />
        </>
      )}
    </Layout>
  );
}
