import { countBy } from "../../schema/collections.ts";
import { STATUSES, type Status } from "../../schema/result.ts";
import { colour } from "./output.ts";

export function statusWord(status: Status): string {
  return { pass: colour.green, fail: colour.red, error: colour.yellow, skip: colour.dim }[status](status);
}

/** Such as `12 pass, 1 fail`. */
export function countStatuses(results: { status: Status }[]): string {
  const counts = countBy(
    STATUSES,
    results.map(({ status }) => status),
  );
  return STATUSES.filter((status) => counts[status] > 0)
    .map((status) => `${counts[status].toLocaleString("en-US")} ${statusWord(status)}`)
    .join(", ");
}
