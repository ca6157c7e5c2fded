import type { Change, Gap } from "../../schema/answers.ts";
import type { MatrixCell, Page } from "../../schema/api.ts";
import { CHECKS } from "../../schema/catalogue.ts";
import { describeRecord, groupBy, unique } from "../../schema/collections.ts";
import { Fixes } from "../components/evidence.tsx";
import { FIRMWARE, type Field, Filters, KERNEL, More } from "../components/filters.tsx";
import { GpuFrame } from "../components/gpu-frame.tsx";
import { type Html, Table } from "../components/layout.tsx";
import { Mark } from "../components/marks.tsx";
import { formatFirmware, formatMetric, plural } from "../format.ts";
import { cellLink, listLinks } from "../links.ts";
import { commandFor } from "../shipped.ts";
import { Basis } from "./check.tsx";
import type { GpuProps } from "./gpu.tsx";

const WORKLOAD: Field = { name: "workload", label: "Workload", options: Object.values(CHECKS) };
const MAX_CHANGES = 200;

export function ChangesPage({ gpu, values, changes }: GpuProps & { changes: Page<Change> }): Html {
  const path = `/gpus/${gpu.id}/changes`;
  const fields: Field[] = [
    { name: "axis", label: "Between", options: { "": "Kernels", firmware: "Firmware", stack: "Stack versions" } },
    { name: "of", label: "Change of", options: { "": "Verdict", speed: "Speed" } },
    ...[WORKLOAD, KERNEL, FIRMWARE],
  ];
  return (
    <GpuFrame gpu={gpu} tab="/changes" data={listLinks("changes", { gpu: gpu.id, ...values })}>
      <p>Neighbouring tested versions that differ, with all else equal.</p>
      <Filters action={path} fields={fields} values={values}>
        {changes.items.length === 0 ? (
          <p class="empty">
            No change is known here. It takes the same stack on two versions, with everything else the same.
          </p>
        ) : (
          <div class="stacked">
            <Table label="Changes" head={["Stack", "Change", "Before", "After", "Seen on"]}>
              {changes.items.slice(0, MAX_CHANGES).map((change) => (
                <ChangeRow change={change} />
              ))}
            </Table>
          </div>
        )}
        {changes.items.length > MAX_CHANGES && (
          <p>{`These are the first ${MAX_CHANGES} of ${changes.items.length}. Filter them, or take the CSV.`}</p>
        )}
        <More path={path} values={values} next={changes.next}>
          Older versions
        </More>
      </Filters>
    </GpuFrame>
  );
}

function ChangeRow({ change: { stack, workload, kind, before, after, sameMachine } }: { change: Change }): Html {
  return (
    <tr>
      <th scope="row">
        {stack} <small>{[workload, after.speed && describeRecord(after.speed.params)].filter(Boolean).join(" ")}</small>
      </th>
      <td>
        <Mark of={kind === "broke" || kind === "slower" ? "broken" : "works"} word={kind} />
      </td>
      {[before, after].map((side) => (
        <td data-label={side === before ? "Before" : "After"}>
          <a href={cellLink(side, { stack })}>{`${side.kernel}, ${formatFirmware(side.firmware)}`}</a>
          <small>
            {[
              side.stackVersion,
              side.speed ? formatMetric(side.speed.metric, side.speed.median) : side.verdict?.verdict,
            ]
              .filter(Boolean)
              .join(" · ")}
          </small>
        </td>
      ))}
      <td data-label="Seen on">
        {sameMachine > 0 ? `one machine, by ${plural(sameMachine, "submitter")}` : "different machines"}
      </td>
    </tr>
  );
}

export function FailuresPage({ gpu, values, shipped, cells }: GpuProps & { cells: Page<MatrixCell> }): Html {
  const path = `/gpus/${gpu.id}/failures`;
  const seen = cells.items.flatMap((cell) =>
    cell.verdicts.flatMap(({ stack, failures }) => failures.map(({ category }) => ({ category, stack, cell }))),
  );
  const kinds = [...groupBy(seen, ({ category }) => category)].sort(
    ([, left], [, right]) => right.length - left.length,
  );
  return (
    <GpuFrame gpu={gpu} tab="/failures" data={listLinks("failures", { gpu: gpu.id, ...values })}>
      <Filters action={path} fields={[WORKLOAD, KERNEL, FIRMWARE]} values={values}>
        {kinds.length === 0 && (
          <p class="empty">
            No failure has been reported here. <a href="/failures">See all known failures and advisories</a>.
          </p>
        )}
        {kinds.map(([category, same]) => {
          const setups = [...groupBy(same, ({ cell }) => cell)];
          return (
            <article class="panel">
              <h2>{category}</h2>
              <Fixes category={category} shipped={shipped} />
              <details open={setups.length <= 5}>
                <summary>{`Seen on ${cells.next || values.cursor ? "at least " : ""}${plural(setups.length, "setup")}`}</summary>
                {setups.map(([cell, own]) => (
                  <p>
                    <a href={cellLink(cell)}>{`Linux ${cell.kernel}, firmware ${formatFirmware(cell.firmware)}`}</a>
                    <small>{unique(own.map(({ stack }) => stack)).join(", ")}</small>
                  </p>
                ))}
              </details>
            </article>
          );
        })}
        <More path={path} values={values} next={cells.next}>
          Older kernels
        </More>
      </Filters>
    </GpuFrame>
  );
}

const REASONS: Record<Gap["reason"], string> = {
  untested: "No result on or near these versions",
  "neighbouring-only": "Tried only on other versions",
  "not-measured": "Only published or imported",
  disputed: "Submitters disagree",
  unconfirmed: "Needs a second submitter",
};

export function GapsPage({ gpu, values, shipped, gaps, origin }: GpuProps & { gaps: Gap[]; origin: string }): Html {
  const fields = [
    { ...KERNEL, label: "Your kernel", example: "6.18.5" },
    { ...FIRMWARE, label: "Your firmware" },
    WORKLOAD,
  ];
  return (
    <GpuFrame gpu={gpu} tab="/gaps" data={listLinks("gaps", { gpu: gpu.id, ...values })}>
      <p>
        What your machine could settle, the most wanted first. Without a kernel, the newest tested ones are taken. Add{" "}
        <code>{`--upload --hub ${origin}`}</code> to share the result.
      </p>
      <Filters action={`/gpus/${gpu.id}/gaps`} fields={fields} values={values}>
        {gaps.length === 0 ? (
          <p class="empty">
            No shipped ROCm or Vulkan check is wanted here. <a href={`/gpus/${gpu.id}`}>See the matrix</a>.
          </p>
        ) : (
          <div class="stacked">
            <Table label="Wanted checks" head={["Stack", "Why", "Command"]}>
              {gaps.map((gap) => (
                <tr>
                  <th scope="row">
                    {gap.stack} <small>{gap.workload}</small>
                  </th>
                  <td>
                    {REASONS[gap.reason]}
                    {gap.evidence && (
                      <small>
                        <Basis evidence={gap.evidence} />
                      </small>
                    )}
                  </td>
                  <td>
                    <code>{commandFor(gap, shipped)}</code>
                  </td>
                </tr>
              ))}
            </Table>
          </div>
        )}
      </Filters>
    </GpuFrame>
  );
}
