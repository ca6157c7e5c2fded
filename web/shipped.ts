import { type Catalogue, CHECKS, isKnownChoice } from "../schema/catalogue.ts";
import type { Knowledge } from "../schema/evidence.ts";
import type { Settings } from "../schema/result.ts";

/** What the hub has from profiles/. */
export interface Shipped extends Omit<Knowledge, "cells"> {
  categories: readonly { category: string; cause: string; fixes: string[] }[];
}

/** The command that checks a stack. Null unless all of it is made of shipped names, since people paste it into a shell. */
export function commandFor(
  wanted: { stack: string; workload?: string; settings?: Settings },
  catalogue: Catalogue,
): string | null {
  const { settings = {} } = wanted;
  const stack = catalogue.stacks.find(({ id }) => id === wanted.stack);
  if (!stack || !isKnownChoice(settings, catalogue)) return null;
  const workload = Object.entries(CHECKS).find(
    ([tool, name]) => name === wanted.workload && Object.hasOwn(stack.provides, tool),
  )?.[1];
  if (Object.keys(settings).length === 0)
    return `knowngood run full --only stack=${stack.id},${workload ? `workload=${workload},` : ""}phase=check`;
  if (!workload) return null;
  const axes = Object.entries(settings).map(([name, value]) => `${name}: ["${value}"]`);
  const suite = `{stacks: [${stack.id}], workloads: [${workload}], axes: {${axes.join(", ")}}}`;
  return `echo '${suite}' > knowngood-settings.yaml\nknowngood run ./knowngood-settings.yaml`;
}
