import type { Command } from "commander";
import { InputError } from "../../errors.ts";
import { CATALOGUE } from "../../list/catalogue.ts";
import { answer, table } from "../../terminal/output.ts";
import { suggest } from "../../terminal/suggest.ts";
import { printable } from "../../terminal/text.ts";
import { defineCommand, type JsonOption } from "../options.ts";

export function register(program: Command): void {
  const kinds = Object.keys(CATALOGUE);
  defineCommand(program, "list <kind>", `show what exists: ${kinds.join(", ")}`, [
    "list stacks",
    "list workloads --json",
  ]).action(async (kind: string, options: JsonOption) => {
    const listing = kinds.includes(kind) ? await CATALOGUE[kind]?.() : undefined;
    if (!listing) throw new InputError(`There is no list of "${kind}". ${suggest(kind, kinds)}`);
    const { items, columns } = listing;
    const rows = items.map((item) => columns.map((column) => printable(describeValue(item[column]))));
    answer(options, { items }, () => (items.length > 0 ? table(columns, rows) : [`There are no ${kind}.`]));
  });
}

function describeValue(value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value ?? "");
  return (Array.isArray(value) ? value : Object.keys(value)).join(", ");
}
