import type { BundleSummary, CellVerdict, MatrixCell, Page } from "../../schema/api.ts";
import { describeRecord, groupBy, unique } from "../../schema/collections.ts";
import { VERDICTS } from "../../schema/verdict.ts";
import { BundleList } from "../components/bundle-list.tsx";
import { Command } from "../components/command.tsx";
import { AdvisoryCard, describeConfidence, Fixes, Sources } from "../components/evidence.tsx";
import { GpuFrame } from "../components/gpu-frame.tsx";
import { type Html, Table } from "../components/layout.tsx";
import { Mark, Shares } from "../components/marks.tsx";
import { describeSetup, plural } from "../format.ts";
import { cellLink, link, listLinks } from "../links.ts";
import { commandFor, type Shipped } from "../shipped.ts";
import type { GpuProps } from "./gpu.tsx";

export function CellPage(props: GpuProps & { cell: MatrixCell; bundles: Page<BundleSummary> }): Html {
  const { gpu, values, shipped, cell, bundles } = props;
  const title = describeSetup(cell);
  const query = { cell: `${cell.gpu}/${cell.kernel}/${cell.firmware}`, ...values };
  const kinds = VERDICTS.filter((kind) => cell.counts[kind] > 0);
  const verdicts = cell.verdicts.toSorted(
    (left, right) => VERDICTS.indexOf(right.verdict) - VERDICTS.indexOf(left.verdict),
  );
  const failures = groupBy(
    verdicts.flatMap((verdict) => verdict.failures.map(({ category }) => ({ category, verdict }))),
    ({ category }) => category,
  );
  const advisories = shipped.advisories.filter(({ id }) => cell.advisories.includes(id));
  const data = {
    ...listLinks("matrix", query),
    Feed: link("/api/v1/feed", query),
    Badge: link("/api/v1/badge", { gpu: gpu.id, ...query }),
  };
  const description = kinds.map((kind) => `${cell.counts[kind]} ${kind.replace("-", " ")}`).join(", ") || "Untested";
  return (
    <GpuFrame gpu={gpu} title={title} data={data} description={description}>
      <h2>{title}</h2>
      {kinds.length > 0 && <Shares counts={cell.counts} />}
      <p>
        <span class="marks">
          {kinds.map((kind) => (
            <Mark of={kind} count={cell.counts[kind]} />
          ))}
        </span>{" "}
        {cell.loaded.length > 0 && <span class="soft">{`Loaded: ${cell.loaded.join(", ")}`}</span>}
      </p>
      {Object.keys(values).length > 0 && (
        <p>
          {`Only ${Object.values(values).join(", ")}. `}
          <a href={cellLink(cell)}>Show everything on this setup</a>
        </p>
      )}
      {cell.series && (
        <p>
          <a
            href={link(`/gpus/${gpu.id}/check`, {
              fromKernel: cell.kernel,
              fromFirmware: cell.firmwareDate && cell.firmware,
            })}
          >
            Check an upgrade from this setup
          </a>
        </p>
      )}
      {advisories.map((advisory) => (
        <AdvisoryCard advisory={advisory} />
      ))}
      {verdicts.length === 0 ? (
        <p class="empty">No result here counts towards a verdict. That means untested, not broken.</p>
      ) : (
        <div class="stacked">
          <Table label="Verdicts" head={["Stack", "Workloads", "Verdict", "Evidence"]}>
            {[...groupBy(verdicts, ({ workload: _, ...rest }) => JSON.stringify(rest)).values()].map((same) => (
              <Row verdicts={same} shipped={shipped} />
            ))}
          </Table>
        </div>
      )}
      <Sources of={verdicts} />
      {failures.size > 0 && <h2>Failures and fixes</h2>}
      {[...failures].map(([category, same]) => (
        <article class="panel" id={`fix-${category}`}>
          <h3>{category}</h3>
          <small>{`Seen on ${unique(same.map(({ verdict }) => verdict.stack)).join(", ")}`}</small>
          <Fixes category={category} shipped={shipped} />
        </article>
      ))}
      {bundles.items.length > 0 && (
        <>
          <h2>The bundles behind it</h2>
          <BundleList bundles={bundles.items} gpu={gpu.id} />
          {bundles.next && (
            <p>
              <a href={link("/api/v1/bundles", { ...query, cursor: bundles.next })}>Earlier bundles, as JSON</a>
            </p>
          )}
        </>
      )}
    </GpuFrame>
  );
}

/** `verdicts` differ only in their workloads. */
function Row({ verdicts, shipped }: { verdicts: [CellVerdict, ...CellVerdict[]]; shipped: Shipped }): Html {
  const [verdict] = verdicts;
  const { stack, stackVersion, failures } = verdict;
  const workload = verdicts.map((it) => it.workload);
  const settings = verdict.verdict === "needs-settings" ? verdict.settings[0] : undefined;
  const command = commandFor({ stack, workload, settings }, shipped);
  return (
    <tr>
      <th scope="row">
        {stack} <small>{stackVersion}</small>
      </th>
      <td class="words">
        {workload.map((name) => (
          <span>{name} </span>
        ))}
      </td>
      <td>
        <Mark of={verdict.verdict} />
        {verdict.settings.map((choice) => (
          <div>
            Passes with <code>{describeRecord(choice)}</code>
          </div>
        ))}
        {failures.map(({ category }) => (
          <div>
            <a href={`#fix-${category}`}>{`Fix ${category}`}</a>
          </div>
        ))}
        {listDoubts(verdict).map((doubt) => (
          <small>{doubt}</small>
        ))}
      </td>
      <td>
        <small>{describeConfidence(verdict)}</small>
        {command && (
          <details>
            <summary>Reproduce</summary>
            <Command text={command} />
          </details>
        )}
      </td>
    </tr>
  );
}

/** Who disagrees, and what tells them apart. */
function listDoubts({ defaultsTried, votes, splitBy, dissent }: CellVerdict): string[] {
  const sides = VERDICTS.filter((kind) => votes[kind] > 0).map(
    (kind) => `${plural(votes[kind], "submitter")}: ${kind.replace("-", " ")}`,
  );
  return [
    ...(defaultsTried ? [] : ["Default settings were not tried"]),
    ...(sides.length > 1 ? [sides.join("; ")] : []),
    ...splitBy.map(
      ({ factor, values }) =>
        `By ${factor}: ${Object.entries(values)
          .map((side) => side.join(" "))
          .join(", ")}`,
    ),
    ...dissent.map((other) => `Lower-ranked ${other.origin} evidence says ${other.verdict}`),
  ];
}
