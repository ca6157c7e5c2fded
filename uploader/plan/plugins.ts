import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { z } from "zod";
import { Identifier } from "../../schema/formats/identifiers.ts";
import { messageOf } from "../io/errors.ts";
import type { Mistake } from "../profiles/yaml.ts";
import { aFunction, PluginWorkloadShape, pluginWorkload } from "../workloads/own/plugin.ts";
import type { PluginMetric } from "../workloads/plugin-api/api.mjs";
import { RESERVED_IDS, RESERVED_METRICS } from "../workloads/shipped/index.ts";
import type { Workload } from "../workloads/workload.ts";

export interface Extensions {
  workloads: Workload[];
  metrics: PluginMetric[];
}

const Module = z.object({
  default: z.strictObject({
    workloads: z.array(PluginWorkloadShape).default([]),
    metrics: z
      .array(
        z.strictObject({
          name: Identifier.refine((name) => !RESERVED_METRICS.includes(name), "a shipped metric has this name"),
          compute: aFunction<PluginMetric["compute"]>(),
        }),
      )
      .default([]),
  }),
});

/** Imports a suite's plug-ins. They run with the user's own rights, as a suite's commands do. */
export async function loadPlugins(paths: string[], folder: string, mistakes: Mistake[]): Promise<Extensions> {
  const extensions: Extensions = { workloads: [], metrics: [] };
  for (const [index, given] of paths.entries()) {
    const path = resolve(folder, given);
    const refuse = (reason: string): void =>
      void mistakes.push({ path: ["plugins", index], message: `${given}: ${reason}` });
    const imported: unknown = await import(pathToFileURL(path).href).catch((error: unknown) =>
      refuse(messageOf(error)),
    );
    if (imported === undefined) continue;
    const { data, error } = Module.safeParse({ ...imported });
    for (const issue of error?.issues ?? []) refuse(`${issue.path.join(".")}: ${issue.message}`);
    for (const definition of data?.default.workloads ?? []) {
      if ([...RESERVED_IDS, ...extensions.workloads.map(({ id }) => id)].includes(definition.id))
        refuse(`another workload is named "${definition.id}".`);
      else extensions.workloads.push(pluginWorkload(definition, dirname(path)));
    }
    extensions.metrics.push(...(data?.default.metrics ?? []));
  }
  return extensions;
}
