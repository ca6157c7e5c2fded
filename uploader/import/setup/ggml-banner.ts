import { GgmlLog } from "../../workloads/ggml-log.ts";
import type { GpuFacts, Importer } from "../importer.ts";
import { findCause } from "../problems.ts";
import { toGfx } from "./values.ts";

/** Reads the standard error of llama.cpp or whisper.cpp, where it was saved apart from the results. */
export const ggmlBanner: Importer = {
  id: "ggml-log",
  isLastResort: true,
  read(source) {
    if (!source.has(/^ggml_(cuda_init|vulkan): /)) return [];
    const log = readGgmlLog(source.lines);
    const cause = findCause(source.lines);
    if (cause)
      source.warn(
        `it shows a failure (${cause.failure.category}) and no test. Import it in one file with the tool's output.`,
      );
    const vulkan = Object.fromEntries(driversIn(log).map((driver) => [driver, null]));
    const describes = source.name.match(/^(.+\.)(?:std)?err(?:\.txt|\.log)?$/)?.[1];
    return [{ facts: { gpus: gpusIn(log), vulkan }, describes }];
  },
};

export function readGgmlLog(lines: readonly string[]): GgmlLog {
  const log = new GgmlLog();
  for (const line of lines) log.line(line);
  return log;
}

export function driversIn({ found }: GgmlLog): string[] {
  return [...new Set([...found.values()].flatMap(({ driver }) => driver ?? []))];
}

/** A build with two back ends lists each GPU twice, and HIP's list says more. */
export function gpusIn({ found }: GgmlLog): GpuFacts[] {
  const devices = [...found.values()].filter(({ name }) => !/llvmpipe|swiftshader/i.test(name));
  const native = devices.filter(({ backend }) => backend !== "vulkan");
  return (native.length > 0 ? native : devices).map(({ name, gfx, backend }) => ({
    ...fromName(name),
    ...(backend === "hip" && { vendor: "amd" }),
    ...(gfx && { gfx: toGfx(gfx), isGfxFromRuntime: true }),
  }));
}

/** Mesa's names for the chips that it does not call by their target. */
const CHIPS = new Map(
  Object.entries({
    STRIX_HALO: "gfx1151",
    NAVI21: "gfx1030",
    NAVI22: "gfx1031",
    NAVI23: "gfx1032",
    NAVI31: "gfx1100",
    NAVI32: "gfx1101",
    NAVI33: "gfx1102",
  }),
);

/** What a device's name tells. RADV adds the chip to it. */
export function fromName(name: string): GpuFacts {
  const chip = name.match(/\(RADV (\w+)\)/)?.[1];
  const isNvidia = /NVIDIA|GeForce|Tesla|^[ABHV][12]00\b/.test(name);
  const vendor = /\b(AMD|Radeon|Instinct|RADV)\b/i.test(name) ? "amd" : isNvidia ? "nvidia" : undefined;
  return { name, vendor, gfx: CHIPS.get(chip ?? "") ?? toGfx(chip) };
}
