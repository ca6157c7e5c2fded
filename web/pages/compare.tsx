import type { BundleDetail } from "../../schema/api.ts";
import { describeRecord, groupBy, recordKey } from "../../schema/collections.ts";
import { leadingCell } from "../components/bundle-list.tsx";
import { type Html, Layout, Table } from "../components/layout.tsx";
import { Mark } from "../components/marks.tsx";
import { SetupFacts } from "../components/setup.tsx";
import { formatMetrics, formatTime } from "../format.ts";
import { link } from "../links.ts";

const SIDES = ["A", "B"];

/** Two bundles, with each case of one beside the same case of the other. */
export function ComparePage({ bundles }: { bundles: BundleDetail[] }): Html {
  const cases = groupBy(
    bundles.flatMap(({ results, cells }, side) =>
      results
        .filter(({ status }) => status !== "skip")
        .map((it) => ({ ...it, side, name: cells.find(({ gpu }) => gpu === it.gpu)?.name })),
    ),
    (it) =>
      [it.stack, it.workload, it.workloadVersion, it.phase, recordKey(it.params), recordKey(it.settings)].join(" "),
  );
  const data = Object.fromEntries(bundles.map(({ id }, side) => [`${SIDES[side]} as JSON`, `/api/v1/bundles/${id}`]));
  return (
    <Layout
      title="Two bundles side by side"
      data={{ ...data, CSV: link("/compare", { a: bundles[0]?.id, b: bundles[1]?.id, format: "csv" }) }}
    >
      <h1>Two bundles side by side</h1>
      <div class="pair">
        {bundles.map(({ id, run, cells, setup, origin }, side) => (
          <div class="panel">
            <h2>
              <a href={`/bundles/${id}`}>{`${SIDES[side]}: ${leadingCell(cells)?.name}`}</a>
            </h2>
            <p class="soft">{`${origin} on ${formatTime(run.time)}`}</p>
            <SetupFacts setup={setup} />
          </div>
        ))}
      </div>
      <div class="stacked">
        <Table label="Cases" head={["Case", ...SIDES]}>
          {[...cases.values()].map((same) => (
            <tr>
              <th scope="row">
                {`${same[0].workload} on ${same[0].stack}`}
                <small>{`${same[0].phase} ${describeRecord({ ...same[0].params, ...same[0].settings })}`}</small>
              </th>
              {SIDES.map((label, side) => (
                <td data-label={label}>
                  {same.every((it) => it.side !== side) && <Mark of="untested" word="not run" />}
                  {same
                    .filter((it) => it.side === side)
                    .map(({ status, failure, metrics, stackVersion, name }) => (
                      <div>
                        <Mark of={status} /> {failure?.category ?? formatMetrics(metrics)}{" "}
                        <small>{[name, stackVersion].filter(Boolean).join(" · ")}</small>
                      </div>
                    ))}
                </td>
              ))}
            </tr>
          ))}
        </Table>
      </div>
      <p>One run on each side cannot tell a small difference from noise.</p>
    </Layout>
  );
}
