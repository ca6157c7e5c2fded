import type { CellVerdict, MatrixCell } from "../../schema/api.ts";
import { describeRecord, unique } from "../../schema/collections.ts";
import { compareFirmware, compareKernels } from "../../schema/versions.ts";
import { formatFirmware, plural } from "../format.ts";
import { type Html, Table } from "./layout.tsx";
import { Mark } from "./marks.tsx";

/** More verdicts than this are folded away under their count. */
const OPEN_UP_TO = 4;

/** Kernels down and firmware across, the newest of each first. */
export function Matrix({ cells }: { cells: MatrixCell[] }): Html {
  const kernels = unique(cells.map(({ kernel }) => kernel))
    .sort(compareKernels)
    .reverse();
  const firmwares = unique(cells.map(({ firmware }) => firmware))
    .sort(compareFirmware)
    .reverse();
  const byKey = new Map(cells.map((cell) => [`${cell.kernel} ${cell.firmware}`, cell]));
  const titles = firmwares.map((firmware) => (
    <>
      Firmware <span class="version">{formatFirmware(firmware)}</span>
    </>
  ));
  return (
    <div class="matrix">
      <Table label="Kernel by firmware" head={["Kernel", ...titles]}>
        {kernels.map((kernel) => (
          <tr>
            <th scope="row" class="version">
              {kernel}
            </th>
            {firmwares.map((firmware) => (
              <td>
                <Cell cell={byKey.get(`${kernel} ${firmware}`)} />
              </td>
            ))}
          </tr>
        ))}
      </Table>
    </div>
  );
}

function Cell({ cell }: { cell: MatrixCell | undefined }): Html {
  if (!cell?.verdicts.length) {
    return (
      <>
        <Mark of="untested" />
        {cell && <small>It has results, but none that vote.</small>}
      </>
    );
  }
  const { verdicts, counts } = cell;
  return (
    <details open={verdicts.length <= OPEN_UP_TO}>
      <summary>
        {`${counts.works} of ${plural(verdicts.length, "check")} ${counts.works === 1 ? "works" : "work"}`}
        <small>{unique(verdicts.map(({ origin }) => origin)).join(", ")}</small>
      </summary>
      {cell.loaded.length > 0 && <small>{`Loaded: ${cell.loaded.join(", ")}`}</small>}
      <ul>
        {verdicts.map((verdict) => (
          <li>
            <Mark of={verdict.verdict} /> {verdict.workload} on <b>{verdict.stack}</b>{" "}
            <span class="version">{verdict.stackVersion}</span>
            {listNotes(verdict).map((note) => (
              <small>{note}</small>
            ))}
            {verdict.sources?.map((source) => (
              <small>
                <a href={source}>Source: {new URL(source).pathname.split("/").slice(1, 3).join("/")}</a>
              </small>
            ))}
          </li>
        ))}
      </ul>
    </details>
  );
}

function listNotes({
  settings,
  defaultsTried,
  splitBy,
  dissent,
  failures,
  origin,
  trusted,
  checked,
  submitters,
  confirmed,
  newest,
}: CellVerdict): string[] {
  return [
    ...settings.map((choice) => `Passes with ${describeRecord(choice)}`),
    ...(defaultsTried ? [] : ["Default settings were not tried"]),
    ...(failures.length > 0 ? [`Failures: ${failures.map(({ category }) => category).join(", ")}`] : []),
    ...splitBy.map(
      ({ factor, values }) =>
        `By ${factor}: ${Object.entries(values)
          .map((side) => side.join(" "))
          .join(", ")}`,
    ),
    ...dissent.map((other) => `Lower-ranked ${other.origin} evidence says ${other.verdict}`),
    [
      origin,
      trusted && "trusted",
      !checked && "unchecked",
      plural(submitters, "submitter"),
      !confirmed && "unconfirmed",
      newest?.slice(0, 10),
    ]
      .filter(Boolean)
      .join(" · "),
  ];
}
