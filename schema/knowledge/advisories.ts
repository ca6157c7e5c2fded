// Turns an advisory as it is written into what answers give, and joins a hub's advisories to those that ship.
import type { Action, Advisory, AdvisoryEntry, HubAdvisory, Remedy, Situation } from "../formats/advisory.ts";
import { type Catalogue, findProbeKind, isKnownChoice } from "../formats/catalogue.ts";
import { SOFTWARE } from "../formats/components.ts";
import { readFirmware } from "../formats/typed-versions.ts";
import { compareVersions, isWithin, parseKernel } from "../formats/versions.ts";
import { type Installation, plannedInstallation } from "./installation.ts";
import { isAboutSoftware, matchAdvisory, matchSoftware } from "./match.ts";
import { expandAction } from "./remedies.ts";

export function toAdvisory(entry: AdvisoryEntry, origin: Advisory["origin"], catalogue: Catalogue): Advisory {
  const stacks = isAboutSoftware(entry) ? catalogue.stacks : [];
  return {
    ...entry,
    // One report may be one faulty machine.
    severity: entry.evidence === "one-report" ? atMostCaution(entry.severity) : entry.severity,
    origin,
    ...wordActions(entry.actions, entry.workaround),
    ...toFirstForm(entry),
    stacks: stacks
      .filter((stack) => matchSoftware(entry, plannedInstallation(stack, catalogue)) === "yes")
      .map(({ id }) => id),
  };
}

/** Without the stand-in that `wordActions` adds for the first release. */
export function ownRemedies({ actions, remedies }: Advisory): Remedy[] {
  return actions.some((action) => expandAction(action).commands) ? remedies : [];
}

/** The probe that should show an advisory's fault, and the command that runs that probe alone. */
export interface ProbeOffer {
  name: string;
  isHarsh: boolean;
  command: string;
}

/** A hub's advisory may name a probe that this release lacks. */
export function offerProbe({ probe: name }: Advisory, catalogue: Pick<Catalogue, "workloads">): ProbeOffer | undefined {
  const kind = name && findProbeKind(name, catalogue);
  if (!kind) return undefined;
  const isHarsh = kind === "harsh";
  return { name, isHarsh, command: `knowngood run ${isHarsh ? "stress" : "driver"} --only params.probe=${name}` };
}

export function atMostCaution(severity: Advisory["severity"]): Advisory["severity"] {
  return severity === "breaks" ? "limits" : severity;
}

export interface Fix {
  sentence: string;
  /** Absent where there are no commands for it. */
  remedy?: Remedy;
}

/** An advisory's fixes in order, worded as alternatives. */
export function listFixes({ actions, workaround }: Pick<AdvisoryEntry, "actions" | "workaround">): Fix[] {
  const fixes: Fix[] = actions.map(expandAction).map(({ kind, summary, commands }) => ({
    sentence: summary,
    remedy: commands ? { kind, summary, commands } : undefined,
  }));
  if (workaround) fixes.push({ sentence: workaround });
  if (fixes.length === 0) return [{ sentence: "No fix is known." }];
  const asAlternative = (text: string): string => `Or ${text.charAt(0).toLowerCase()}${text.slice(1)}`;
  return fixes.map((fix, place) => (place === 0 ? fix : { ...fix, sentence: asAlternative(fix.sentence) }));
}

function wordActions(actions: Action[], workaround: string | undefined): Pick<Advisory, "fix" | "remedies"> {
  const remediesOf = (fixes: Fix[]): Remedy[] => fixes.flatMap(({ remedy }) => remedy ?? []);
  const fixes = listFixes({ actions, workaround });
  const remedies = remediesOf(fixes);
  return {
    fix: fixes.map(({ sentence }) => sentence).join(" "),
    // The first release refuses an advisory without a remedy.
    remedies: remedies.length > 0 ? remedies : remediesOf(listFixes({ actions: [{ template: "search" }] })),
  };
}

function toFirstForm(entry: AdvisoryEntry): Pick<Advisory, "when" | "affects"> {
  const { gfx, mes, driver, withoutBootParameter, backend, except, versions } = entry;
  const [kernel, ...otherKernels] = versions.kernel ?? [];
  const backports = otherKernels.flatMap(({ from, fixed }) => {
    const { major, minor, flavour, abi } = parseKernel(from ?? fixed ?? null);
    return flavour && abi ? [{ series: `${major}.${minor}`, flavour, abi }] : [];
  });
  const fixOfAllEarlier = (name: "rocm" | "nightly"): string | undefined =>
    versions[name]?.find(({ from }) => !from)?.fixed;
  return {
    when: {
      gfx,
      mes,
      firmwareDates: versions.firmware?.flatMap(({ from }) => from ?? []) ?? [],
      driver: versions.dkms ? "dkms" : driver,
      kernelFrom: kernel?.from,
      kernelBelow: kernel?.fixed,
      backports,
      withoutBootParameter,
    },
    affects: {
      backend,
      rocmBelow: fixOfAllEarlier("rocm"),
      nightlyBefore: fixOfAllEarlier("nightly"),
      except: except.length > 0 ? except : undefined,
    },
  };
}

/** What is wrong with an operator's advisory, beyond its form. It may name only what Knowngood ships. */
export function findMistakes(advisory: HubAdvisory, catalogue: Catalogue): string[] {
  const { workloads, actions, versions, gfx, mes, driver, severity, probe } = advisory;
  const unknownWorkloads = workloads.filter((id) => !catalogue.workloads.some((it) => it.id === id));
  const unknownVariables = actions.flatMap((action) => {
    const isKnown =
      action.template !== "variable" || isKnownChoice({ [`env.${action.name}`]: action.value }, catalogue);
    return isKnown ? [] : [`${action.name}=${action.value}`];
  });
  const misordered = Object.entries(versions).flatMap(([name, ranges]) =>
    ranges
      .filter(
        ({ from, fixed, seen }) =>
          from &&
          (fixed
            ? compareVersions(from, fixed) >= 0
            : seen && compareVersions(from, seen) > 0 && !isWithin(from, seen)),
      )
      .map(() => name),
  );
  const undated = (["firmware", "nightly"] as const).filter((name) =>
    versions[name]?.some((range) => Object.values(range).some((end) => readFirmware(end) !== end)),
  );
  const holdsEverywhere = severity !== "note" && !gfx && !mes && !driver && Object.keys(versions).length === 0;
  return [
    ...unknownWorkloads.map((id) => `workloads: there is no workload "${id}"`),
    ...(probe && !findProbeKind(probe, catalogue) ? [`probe: there is no probe "${probe}"`] : []),
    ...unknownVariables.map((setting) => `actions: ${setting} is not among the settings that Knowngood knows`),
    ...misordered.map((name) => `versions.${name}: a range ends before it starts`),
    ...undated.map((name) => `versions.${name}: expected dates such as 20251125`),
    ...(holdsEverywhere ? ["versions: it would hold on every machine. Name a GPU, a driver or some versions"] : []),
  ];
}

/** Lets `added` replace advisories of the same ID, and leaves out those that are `withdrawn`. */
export function mergeAdvisories(
  shipped: readonly Advisory[],
  added: readonly Advisory[],
  withdrawn: readonly string[],
): Advisory[] {
  const isKept = ({ id }: Advisory): boolean => !withdrawn.includes(id) && !added.some((it) => it.id === id);
  return [...added, ...shipped.filter(isKept)];
}

/** The day on which the newest of these advisories was checked against its sources. */
export function knowledgeDate(advisories: readonly Advisory[]): string | null {
  return (
    advisories
      .map(({ checked }) => checked)
      .sort()
      .at(-1) ?? null
  );
}

/** Leaves out each change of version that another advisory calls broken on this machine. */
export function withoutHarmfulActions<Advice extends Advisory>(
  advice: Advice,
  situation: Situation,
  all: readonly Advisory[],
): Advice {
  const others = all.filter(({ id, severity }) => id !== advice.id && severity === "breaks");
  const isHarmful = (action: Action): boolean => {
    if (!("component" in action) || action.to === undefined) return false;
    const { component, to } = action;
    const isSoftware = SOFTWARE.some((name) => name === component);
    const after = isSoftware
      ? situation
      : { ...situation, [component]: to, ...(component === "firmware" && { mes: null }) };
    const installations: Installation[] | null = isSoftware
      ? [
          {
            backend: advice.backend ?? "hip",
            software: { [component]: to },
            workloads: advice.workloads.length > 0 ? advice.workloads : undefined,
          },
        ]
      : null;
    // What also depends on other software does not rule out a kernel: the advisory names that software itself.
    const relevant = others.filter((other) => other.versions[component] && (isSoftware || !isAboutSoftware(other)));
    return relevant.some((other) => matchAdvisory(other, after, installations) === "yes");
  };
  const actions = advice.actions.filter((action) => !isHarmful(action));
  return actions.length === advice.actions.length
    ? advice
    : { ...advice, actions, ...wordActions(actions, advice.workaround) };
}
