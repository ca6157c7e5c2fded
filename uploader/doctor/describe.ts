import { describeRecord, groupBy } from "../../schema/collections.ts";
import type { Link } from "../../schema/setup.ts";
import { describeGpu, plural } from "../../web/format.ts";
import { colour, paragraph } from "../terminal/output.ts";
import { printable } from "../terminal/text.ts";
import type { Examination } from "./examine.ts";

const INDENT = 12;

export function describeExamination(found: Examination): string[] {
  const { distribution, cpu, kernel, driver, firmware, bootParameters, readiness, advisories } = found;
  const join = (...parts: (string | number | false | null)[]): string => parts.filter(Boolean).join(" ");
  return [
    field("System", join(distribution.id, distribution.version)),
    field(
      "CPU",
      [cpu.model, cpu.threads && plural(cpu.threads, "thread"), cpu.memoryGib && `${cpu.memoryGib} GiB`]
        .filter(Boolean)
        .join(", "),
    ),
    field("Kernel", kernel.release),
    field("Driver", join(driver.kind, driver.version)),
    field("Firmware", join(firmware.packageName, firmware.package, firmware.shadowed && "(shadowed)")),
    field("Boot", describeRecord(bootParameters) || (kernel.release && "no GPU parameters")),
    ...describeGpus(found),
    ...(found.links.length > 0 ? [field("Links", describeLinks(found.links))] : []),
    ...(readiness.length > 0 ? ["", colour.bold("Readiness")] : []),
    ...readiness.flatMap(({ ok, summary, fix }) => [
      item(ok ? colour.green("ok") : colour.yellow("!!"), summary),
      ...(fix ? [paragraph(colour.cyan(printable(fix)), 6)] : []),
    ]),
    ...(advisories.length > 0 ? ["", colour.bold("Advisories")] : []),
    ...advisories.flatMap(({ title, fix, sources }) => [
      item(colour.red("!!"), `${title}.`),
      paragraph(colour.cyan(fix), 6),
      ...sources.map((source) => paragraph(colour.dim(source), 6)),
    ]),
  ];
}

function field(name: string, value: string | null): string {
  return (
    colour.bold(name.padEnd(INDENT - 1)) +
    paragraph(value ? printable(value) : colour.dim("unknown"), INDENT).slice(INDENT - 1)
  );
}

function item(mark: string, text: string): string {
  return `  ${mark}${paragraph(printable(text), 6).slice(4)}`;
}

/** Equal GPUs share an entry, so that the one that differs stands out. */
function describeGpus({ gpus }: Examination): string[] {
  if (gpus.length === 0) return [field("GPU", "none")];
  const loaded = (gpu: Examination["gpus"][number]): string => describeRecord(gpu.firmware) || "unknown";
  return [...groupBy(gpus, (gpu) => `${describeGpu(gpu)} ${loaded(gpu)}`).values()].flatMap((same) => [
    field(`GPU ${toRanges(same.map((gpu) => gpus.indexOf(gpu)))}`, same[0].name),
    paragraph(describeGpu(same[0]), INDENT),
    paragraph(`loaded firmware: ${printable(loaded(same[0]))}`, INDENT),
  ]);
}

function toRanges(numbers: number[]): string {
  const runs = groupBy(numbers, (number) => number - numbers.indexOf(number));
  return [...runs.values()].map((run) => (run.length > 1 ? `${run[0]}-${run.at(-1)}` : run[0])).join(",");
}

function describeLinks(links: Link[]): string {
  const kind = ({ type, to, bandwidthGbps }: Link): string =>
    `${type} ${to === null ? "to the host" : "between GPUs"}${bandwidthGbps ? ` at ${bandwidthGbps} GB/s` : ""}`;
  return [...groupBy(links, kind)].map(([name, same]) => `${same.length} x ${name}`).join(", ");
}
