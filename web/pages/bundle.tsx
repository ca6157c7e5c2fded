import type { BundleDetail } from "../../schema/api.ts";
import { ABSTENTIONS } from "../../schema/ballot.ts";
import { describeRecord, groupBy, unique } from "../../schema/collections.ts";
import { SET_ASIDE } from "../../schema/speed.ts";
import { leadingCell, StatusCounts } from "../components/bundle-list.tsx";
import { Facts, type Html, Layout, Table } from "../components/layout.tsx";
import { Mark } from "../components/marks.tsx";
import { SetupFacts } from "../components/setup.tsx";
import { findVariedParams, formatMetric, formatNumber, formatTime, plural } from "../format.ts";

type Filed = BundleDetail["results"][number];

export function BundlePage({ bundle }: { bundle: BundleDetail }): Html {
  const { id, run, cells } = bundle;
  const lead = leadingCell(cells);
  const title = `${lead?.name} on Linux ${lead?.kernel}`;
  const ran = bundle.results.filter(({ status }) => status !== "skip");
  const skips = bundle.results.filter(({ status }) => status === "skip");
  return (
    <Layout title={title}>
      <h1>{title}</h1>
      <p class="lead">
        <StatusCounts counts={bundle.counts} /> {bundle.origin} on {formatTime(run.time)}
      </p>
      {[
        ...groupBy(ran, ({ gpu, workload, stack, stackVersion }) =>
          [gpu, workload, stack, stackVersion].join(" "),
        ).values(),
      ].map((same) => (
        <ResultGroup results={same} name={cells.find(({ gpu }) => gpu === same[0].gpu)?.name ?? ""} />
      ))}
      {skips.length > 0 && (
        <>
          <h2>Skipped</h2>
          <Facts
            facts={[...groupBy(skips, ({ skipReason }) => skipReason ?? "skipped")].map(([reason, same]) => [
              reason,
              unique(same.map(({ stack }) => stack)).join(", "),
            ])}
          />
        </>
      )}
      <h2>Setup</h2>
      <SetupFacts setup={bundle.setup} />
      <h2>Signature</h2>
      <Facts
        facts={[
          ["Bundle", <span class="hash">{id}</span>],
          ["Key", <span class="hash">{bundle.submitter}</span>],
          ["Run", `${run.id}, part ${run.part} of ${run.parts}, Knowngood ${bundle.tool.version}`],
        ]}
      />
      <p>
        <a href={`/api/v1/bundles/${id}`}>JSON</a> ·{" "}
        <a href={`/api/v1/bundles/${id}/envelope`} download={`${id.slice(0, 12)}.bundle.json`}>
          Signed envelope
        </a>
        , which <code>knowngood verify</code> checks offline
      </p>
    </Layout>
  );
}

function ResultGroup({ results, name }: { results: [Filed, ...Filed[]]; name: string }): Html {
  const [{ workload, stack, stackVersion, gpu, observed }] = results;
  const varied = findVariedParams(results);
  const pick = ({ params }: Filed, wanted: boolean): string =>
    describeRecord(Object.fromEntries(Object.entries(params).filter(([key]) => varied.includes(key) === wanted)));
  const title = `${workload} on ${stack}`;
  return (
    <>
      <h2>
        {title} <span class="version">{stackVersion}</span>
      </h2>
      <p>
        <a href={`/gpus/${gpu}`}>{`${name} matrix`}</a>
        <small>{[pick(results[0], false), describeRecord(observed.versions)].filter(Boolean).join(" · ")}</small>
      </p>
      <Table
        label={`${title} ${stackVersion ?? ""}, ${name}`}
        head={["Case", "Status", "Result", "Settings", "Counts in the matrix"]}
      >
        {results.map((result) => (
          <tr>
            <td>
              {[result.phase, result.devices.length > 0 && `GPU ${result.devices.join(",")}`, pick(result, true)]
                .filter(Boolean)
                .join(" · ")}
            </td>
            <td>
              <Mark of={result.status} />
            </td>
            <td>
              <Outcome result={result} />
            </td>
            <td>{describeRecord(result.settings) || "default"}</td>
            <td>
              {result.votes
                ? "Yes"
                : `No. ${Object.entries(ABSTENTIONS).find(([code]) => code === result.abstention)?.[1]}`}
            </td>
          </tr>
        ))}
      </Table>
    </>
  );
}

function Outcome({ result: { failure, metrics, spread, setAside } }: { result: Filed }): Html {
  if (failure) {
    return (
      <>
        <b>{failure.category}</b>
        <small>{`at ${failure.stage}${failure.exitCode === undefined ? "" : `, exit status ${failure.exitCode}`}`}</small>
      </>
    );
  }
  return (
    <>
      {Object.entries(metrics).map(([name, value]) => {
        const range = Object.hasOwn(spread, name) ? spread[name] : undefined;
        return (
          <div class="nowrap">
            <b>{formatMetric(name, value)}</b>
            {range && (
              <small>{`quartiles ${formatNumber(range.q1)} to ${formatNumber(range.q3)}, ${plural(range.samples, "sample")}`}</small>
            )}
          </div>
        );
      })}
      {setAside && <small>{`Not pooled. ${Object.entries(SET_ASIDE).find(([code]) => code === setAside)?.[1]}`}</small>}
    </>
  );
}
