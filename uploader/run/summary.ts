import { join } from "node:path";
import { countBy, describeRecord, groupBy, unique } from "../../schema/collections.ts";
import { STATUSES } from "../../schema/result.ts";
import type { LocalResult, Run } from "../../schema/run.ts";
import { findVariedParams, formatMetrics } from "../../web/format.ts";
import { explainCategory } from "../profiles/failures.ts";
import { colour, paragraph, statusWord, table } from "../terminal/output.ts";
import { printable } from "../terminal/text.ts";
import type { RunEnd, StopReason } from "./run-suite.ts";

/** A result as commands print it in JSON. The samples stay in the run folder. */
export function resultJson({
  samples: _samples,
  publishAs: _publishAs,
  ...result
}: LocalResult): Omit<LocalResult, "samples" | "publishAs"> {
  return result;
}

export function runJson({ folder, stopped }: RunEnd): object {
  const { id, complete, results } = folder.read();
  return { id, folder: folder.path, complete, stopped, results: results.map(resultJson) };
}

const STOPS: Record<StopReason, string> = {
  interrupted: "Interrupted. Go on with",
  "max-time": "The time is up. Go on with",
  "gpu-unhealthy": "A GPU stopped working, so its other cases were not run. Reboot, then go on with",
};

export function describeEnd({ folder, stopped }: RunEnd, untilWorking: boolean): string[] {
  const run = folder.read();
  const pass = run.results.find(({ status }) => status === "pass");
  const found = pass
    ? [
        `${colour.green(printable(`${pass.workload} works on ${pass.stack}.`))} To run it yourself:`,
        printable(pass.command ?? ""),
      ]
    : ["Nothing passed."];
  return [
    ...describeRun(run, folder.path),
    ...(stopped
      ? ["", paragraph(`${STOPS[stopped]}: knowngood run --resume ${run.id}`)]
      : untilWorking
        ? ["", ...found]
        : []),
  ];
}

/** A table of what ran, then why the rest failed or was skipped. */
function describeRun({ id, results }: Run, folder: string): string[] {
  const counts = countBy(
    STATUSES,
    results.map(({ status }) => status),
  );
  const total = STATUSES.filter((status) => counts[status] > 0).map(
    (status) => `${counts[status]} ${statusWord(status)}`,
  );
  return [
    ...describeRan(results.filter(({ status }) => status !== "skip")),
    ...describeFailures(results, folder),
    ...describeSkips(results),
    "",
    `Run ${id}: ${total.join(", ") || "no results"}`,
    colour.dim(printable(folder)),
  ];
}

function describeRan(results: LocalResult[]): string[] {
  if (results.length === 0) return [];
  const varied = new Map(
    [...groupBy(results, ({ workload }) => workload)].map(([workload, own]) => [
      workload,
      findVariedParams(own.filter(({ status }) => status === "pass")),
    ]),
  );
  const differs = (read: (result: LocalResult) => unknown): boolean => unique(results.map(read)).length > 1;
  const [showsPhase, showsGpu] = [
    differs(({ phase }) => phase),
    unique(results.flatMap(({ devices }) => devices)).length > 1,
  ];
  const detail = (result: LocalResult): string => {
    const params = Object.entries(result.params).filter(([name]) => varied.get(result.workload)?.includes(name));
    return [
      showsPhase && result.phase,
      showsGpu && result.devices.length > 0 && `GPU ${result.devices.join(",")}`,
      result.status === "pass" && describeRecord(Object.fromEntries(params)),
      describeRecord(result.settings),
      result.repeat > 1 && `#${result.repeat}`,
    ]
      .filter(Boolean)
      .join(" ");
  };
  const rows = results.map((result) => [
    ...[result.stack, result.workload, detail(result)].map(printable),
    statusWord(result.status),
    result.failure?.category ??
      [formatMetrics(result.metrics), !result.checked && "(unchecked)"].filter(Boolean).join(" "),
  ]);
  return ["", ...table(["Stack", "Workload", "Case", "Status", "Result"], rows)];
}

function describeFailures(results: LocalResult[], folder: string): string[] {
  const failures = results.flatMap(({ failure, ...result }) => (failure ? [{ ...result, failure }] : []));
  return [...groupBy(failures, ({ failure }) => `${failure.category} ${failure.signature}`).values()].flatMap(
    (same) => {
      const [{ failure, log }] = same;
      const { cause, fixes } = explainCategory(failure.category, failure.signature);
      return [
        "",
        paragraph(`${colour.bold(failure.category)}: ${nameStacks(same)}`),
        paragraph(cause, 2),
        paragraph(colour.dim(`> ${printable(failure.message)}`), 2),
        ...fixes.slice(0, 2).map((fix) => paragraph(colour.cyan(fix), 2)),
        ...(log ? [colour.dim(`  ${printable(join(folder, log))}`)] : []),
      ];
    },
  );
}

function describeSkips(results: LocalResult[]): string[] {
  const skips = groupBy(
    results.filter(({ status }) => status === "skip"),
    ({ note }) => note ?? "",
  );
  if (skips.size === 0) return [];
  return [
    "",
    colour.bold("Skipped"),
    ...[...skips].map(([note, same]) => paragraph(`${nameStacks(same)}: ${printable(note)}`, 2)),
  ];
}

function nameStacks(results: Pick<LocalResult, "stack">[]): string {
  return printable(unique(results.map(({ stack }) => stack)).join(", "));
}
