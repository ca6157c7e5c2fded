import hardware from "../profiles/hardware.yaml";
import { type BundleDetail, type BundleSummary, type CellVerdict, ResultBrief } from "../schema/api.ts";
import { type Ballot, findAbstention } from "../schema/ballot.ts";
import type { Bundle } from "../schema/bundle.ts";
import { type Cell, placeResult } from "../schema/cell.ts";
import { compareText, countBy, groupBy } from "../schema/collections.ts";
import { HardwareProfiles } from "../schema/hardware.ts";
import { STATUSES } from "../schema/result.ts";
import { judge } from "../schema/verdict.ts";

const PROFILES = HardwareProfiles.parse(hardware);

/** A ballot, and the stack and workload that it is about. */
export type Entry = Ballot & Pick<CellVerdict, "stack" | "stackVersion" | "workload">;

/** All that the hub derives from one bundle. */
export interface Filing {
  summary: BundleSummary;
  detail: BundleDetail;
  cells: (Cell & { entries: Entry[] })[];
  briefs: ResultBrief[];
}

export function fileBundle({ id, payload }: Bundle, receivedAt: string): Filing {
  const { publicKey: submitter, machine, origin, run, setup, tool } = payload;
  const placed = payload.results.map((result) => {
    const { factors, ...cell } = placeResult(result, setup, PROFILES);
    const abstention = findAbstention(result, payload);
    const { stack, stackVersion, workload, settings, checked } = result;
    const ballot = { submitter, machine, origin, run: run.id, time: run.time, settings, checked, factors };
    return {
      cell,
      entries: abstention ? [] : [{ stack, stackVersion, workload, ...ballot, passed: result.status === "pass" }],
      result: { ...result, ...cell, gpu: cell.gpu.id, votes: abstention === null, abstention },
    };
  });
  const cells = [...groupBy(placed, ({ cell }) => JSON.stringify(cell)).values()].map((same) => ({
    ...same[0].cell,
    // The measurements of one case all cast the same ballot.
    entries: [
      ...groupBy(
        same.flatMap(({ entries }) => entries),
        (entry) => JSON.stringify(entry),
      ).values(),
    ].map(([entry]) => entry),
  }));
  const results = placed.map(({ result }) => result);
  const summary: BundleSummary = {
    ...{ id, submitter, origin, run, receivedAt },
    cells: cells.map(({ gpu, kernel, firmware }) => ({ gpu: gpu.id, name: gpu.name, kernel, firmware })),
    counts: countBy(
      STATUSES,
      results.map(({ status }) => status),
    ),
  };
  return {
    summary,
    detail: { ...summary, machine, tool, setup, results },
    cells,
    briefs: results.map((it) => ResultBrief.parse(it)),
  };
}

/** One verdict for each stack, observed version and workload that a cell has ballots on. */
export function judgeCell(entries: Entry[]): CellVerdict[] {
  return [...groupBy(entries, ({ stack, stackVersion, workload }) => `${stack} ${stackVersion} ${workload}`)]
    .sort(([left], [right]) => compareText(left, right))
    .map(([, ballots]) => {
      const [{ stack, stackVersion, workload }] = ballots;
      return { stack, stackVersion, workload, ...judge(ballots) };
    });
}
