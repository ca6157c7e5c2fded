import type { BundleSummary, GpuSummary, MatrixCell, Page } from "../../schema/api.ts";
import { type Combination, findBest } from "../../schema/best.ts";
import { Origin } from "../../schema/bundle.ts";
import { CHECKS, listStacksFor } from "../../schema/catalogue.ts";
import { unique } from "../../schema/collections.ts";
import type { View } from "../../schema/folding.ts";
import { BundleList } from "../components/bundle-list.tsx";
import { describeConfidence, Sources } from "../components/evidence.tsx";
import { FIRMWARE, type Field, Filters, KERNEL, More } from "../components/filters.tsx";
import { GpuFrame } from "../components/gpu-frame.tsx";
import type { Html } from "../components/layout.tsx";
import { Legend, Mark } from "../components/marks.tsx";
import { Matrix } from "../components/matrix.tsx";
import { formatFirmware, plural } from "../format.ts";
import { cellLink, link, listLinks, type Query } from "../links.ts";
import { commandFor, type Shipped } from "../shipped.ts";

/** What every page of a GPU is given. `values` are the parameters of its URL. */
export interface GpuProps {
  gpu: GpuSummary;
  values: Query;
  shipped: Shipped;
}

export function GpuPage(props: GpuProps & { matrix: Page<MatrixCell>; view: View; bundles: BundleSummary[] }): Html {
  const { gpu, values, shipped, matrix, view, bundles } = props;
  const { view: _view, fold, cursor, ...filter } = values;
  const path = `/gpus/${gpu.id}`;
  const verdicts = matrix.items.flatMap((cell) => cell.verdicts);
  const silent = matrix.items.filter((cell) => cell.verdicts.length === 0);
  const best = findBest({ ...shipped, cells: matrix.items });
  const stacks = [...verdicts.map((it) => it.stack), ...listStacksFor(gpu.gfx, shipped).map(({ id }) => id)];
  const fields: Field[] = [
    {
      name: "workload",
      label: "Workload",
      options: unique([...verdicts.map((it) => it.workload), ...Object.values(CHECKS)]).sort(),
    },
    { name: "stack", label: "Stack", options: unique(stacks).sort() },
    KERNEL,
    FIRMWARE,
    { name: "since", label: "Since", type: "date" },
    { name: "origin", label: "Origin", options: Origin.options },
    { name: "trust", label: "Trust", options: ["trusted", "untrusted"] },
    {
      name: "view",
      label: "View",
      options: { "": "Kernel × firmware", "kernel-stack": "Kernel × stack", "firmware-stack": "Firmware × stack" },
    },
    { name: "fold", label: "Versions", options: { "": "Fold equal ones", off: "Show each" } },
  ];
  const query = { gpu: gpu.id, ...filter };
  const data = {
    ...listLinks("matrix", query),
    Feed: link("/api/v1/feed", query),
    Badge: link("/api/v1/badge", query),
  };
  return (
    <GpuFrame gpu={gpu} tab="" data={data} description={best && `Known to work: ${describeCombination(best)}.`}>
      <div id="best" data-live>
        {best ? (
          <Recommended
            best={best}
            shipped={shipped}
            isNarrowed={Object.keys(filter).length > 0 || !!(cursor ?? matrix.next)}
          />
        ) : (
          verdicts.length > 0 && (
            <p class="panel">No stack that Knowngood ships is known to work here by default on a known kernel.</p>
          )
        )}
      </div>
      <Filters action={path} fields={fields} values={values}>
        {verdicts.length > 0 ? (
          <>
            <Matrix cells={matrix.items} view={view} isFolded={fold !== "off"} filter={filter} shipped={shipped} />
            <Legend />
            <small>
              ×N counts checks: one workload on one stack. A range stands only for the versions in it that were tested.
              {view === "kernel-stack" && " A box holds every firmware that was tested on its kernels."}
              {view === "firmware-stack" && " A box holds every kernel that was tested on its firmware."}
            </small>
          </>
        ) : (
          <p class="empty">
            No verdict matches{matrix.next && " among the newest kernels"}. That means untested, not broken.{" "}
            <a href={`${path}/gaps`}>See what you could test</a>.
          </p>
        )}
        <More path={path} values={values} next={matrix.next}>
          Older kernels
        </More>
        {silent.length > 0 && (
          <details>
            <summary>{`${plural(silent.length, "setup")} with results, but none that vote`}</summary>
            {silent.slice(0, 50).map((cell) => (
              <p>
                <a href={cellLink(cell)}>{`Linux ${cell.kernel}, firmware ${formatFirmware(cell.firmware)}`}</a>
              </p>
            ))}
          </details>
        )}
        <Sources of={verdicts} />
      </Filters>
      {bundles.length > 0 && (
        <>
          <h2>Latest uploads</h2>
          <BundleList bundles={bundles} gpu={gpu.id} />
        </>
      )}
    </GpuFrame>
  );
}

export function describeCombination({ cell, verdicts: [{ stack }] }: Combination): string {
  return `${stack} on Linux ${cell.kernel}, firmware ${formatFirmware(cell.firmware)}`;
}

function Recommended({
  best,
  shipped,
  isNarrowed,
}: {
  best: Combination;
  shipped: Shipped;
  isNarrowed: boolean;
}): Html {
  const { cell, verdicts } = best;
  const [first, second] = verdicts;
  const weakest = verdicts.reduce((least, it) => (it.submitters < least.submitters ? it : least));
  return (
    <section class="panel best" aria-label="Recommended setup">
      <small>{isNarrowed ? "Recommended among the setups shown" : "Recommended setup"}</small>
      <h2>
        <a href={cellLink(cell)}>{describeCombination(best)}</a>
      </h2>
      <p>
        <Mark of="works" /> {verdicts.map(({ workload }) => workload).join(", ")}
        {first.stackVersion && `, at version ${first.stackVersion}`} <small>{describeConfidence(weakest)}</small>
      </p>
      <pre>{commandFor({ stack: first.stack, workload: second ? undefined : first.workload }, shipped)}</pre>
    </section>
  );
}
