import { z } from "zod";
import { Identifier } from "./identifiers.ts";
import type { LocalSetup } from "./run.ts";
import { compareKernels } from "./versions.ts";

/** A sourced statement that some setups are broken, or need a setting. Every condition that is given must hold. */
export const Advisory = z.strictObject({
  id: Identifier,
  title: z.string(),
  when: z.strictObject({
    gfx: z.array(z.string()).optional(),
    /** Loaded MES versions. They are numbered per chip. */
    mes: z.array(z.string()).optional(),
    driver: z.string().optional(),
    kernelFrom: z.string().optional(),
    kernelBelow: z.string().optional(),
    /** Distribution kernels that took the change early, by series and flavour, from an ABI number on. */
    backports: z.array(z.strictObject({ series: z.string(), flavour: z.string(), abi: z.int() })).default([]),
    withoutBootParameter: z.string().optional(),
  }),
  /** The stacks that it breaks while others work; * matches any text. */
  stacks: z.array(z.string()).default([]),
  fix: z.string(),
  sources: z.array(z.url()).min(1),
});
export type Advisory = z.infer<typeof Advisory>;

/** What is unknown about a setup matches nothing. */
export function appliesTo({ when }: Advisory, setup: LocalSetup): boolean {
  const isAmong = (value: string | null | undefined, values: string[] | undefined): boolean =>
    values?.includes(value ?? "") ?? true;
  const hasGpu = setup.gpus.some(
    ({ vendor, gfx, firmware }) => vendor === "amd" && isAmong(gfx, when.gfx) && isAmong(firmware.mes, when.mes),
  );
  return (
    hasGpu &&
    (when.driver === undefined || when.driver === setup.driver.kind) &&
    (when.withoutBootParameter === undefined || !Object.hasOwn(setup.bootParameters, when.withoutBootParameter)) &&
    (when.kernelFrom === undefined || hasChange(setup.kernel, when.kernelFrom, when.backports) === true) &&
    (when.kernelBelow === undefined || hasChange(setup.kernel, when.kernelBelow, when.backports) === false)
  );
}

function hasChange(
  kernel: LocalSetup["kernel"],
  since: string,
  backports: Advisory["when"]["backports"],
): boolean | null {
  const { major, minor, patch, flavour, abi } = kernel;
  if (major === null) return null;
  const isBackported = backports.some(
    (it) => it.series === `${major}.${minor}` && it.flavour === flavour && (abi ?? 0) >= it.abi,
  );
  return isBackported || compareKernels(`${major}.${minor}.${patch}`, since) >= 0;
}
