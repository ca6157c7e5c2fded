import { isGfx } from "../../../schema/formats/hardware.ts";
import { CUSTOM, isCustom } from "../../../schema/formats/identifiers.ts";
import type { Params, Result, Settings } from "../../../schema/formats/result.ts";
import type { LocalGpu, LocalResult, LocalSetup } from "../../../schema/formats/run.ts";
import type { Gpu, Setup } from "../../../schema/formats/setup.ts";
import { parseKernel } from "../../../schema/formats/versions.ts";
import { splitFactor } from "../../plan/factors.ts";
import { publishableValues } from "../../profiles/settings.ts";
import { listPublicMetrics } from "../../workloads/shipped/index.ts";
import type { Workload } from "../../workloads/workload.ts";
import {
  customName,
  isPublicVersionName,
  type Labels,
  publicCpuModel,
  publicKernel,
  publicNames,
  publicVersion,
} from "./names.ts";

// Every public field is copied here by name. Never spread a local value: a field added to it later would leak.

export function publicSetup(setup: LocalSetup, labels: Labels): Setup {
  const { distribution, cpu, kernel, driver, firmware } = setup;
  const version = (text: string | null): string | null => text && publicVersion(text, labels);
  const { id } = distribution;
  const isKnown = id === null || publicNames().distributions.has(id);
  return {
    distribution: isKnown
      ? { id, version: version(distribution.version) }
      : { id: customName(id, labels), version: null },
    cpu: { model: cpu.model && publicCpuModel(cpu.model), threads: cpu.threads, memoryGib: cpu.memoryGib },
    kernel: parseKernel(kernel.release && publicKernel(kernel.release, labels)),
    driver: { kind: driver.kind, version: version(driver.version) },
    firmware: {
      package: version(firmware.package),
      packageName: firmware.packageName,
      shadowed: firmware.shadowed,
      changedSinceBoot: firmware.changedSinceBoot,
    },
    bootParameters: publicBootParameters(setup.bootParameters),
    gpus: setup.gpus.map(publicGpu),
    links: setup.links.map(({ from, to, type, bandwidthGbps }) => ({ from, to, type, bandwidthGbps })),
  };
}

export function publicResult(result: LocalResult, labels: Labels): Result {
  const { publishAs, observed, failure } = result;
  const versions = Object.entries(observed.versions).filter(([name]) => isPublicVersionName(name));
  const isOwnImage = isCustom(publishAs.stack);
  const { recognised, stackVersion = result.stackVersion } = publishAs;
  // A version that stands in for a tag is a label, or what the probe found.
  const ownVersion =
    stackVersion && (result.image && isCustom(stackVersion) ? stackVersion : publicVersion(stackVersion, labels));
  return {
    workload: publishAs.workload,
    workloadVersion: result.workloadVersion,
    checkVersion: result.checkVersion,
    stack: recognised?.stack ?? publishAs.stack,
    stackVersion: recognised ? publicVersion(recognised.version) : ownVersion,
    backend: result.backend,
    phase: result.phase,
    status: result.status,
    params: publishAs.params,
    settings: publicSettings(result.settings, labels),
    metrics: publicMetrics(result.metrics, publishAs.workload, labels),
    spread: publicMetrics(result.spread, publishAs.workload, labels),
    devices: result.devices,
    checked: result.checked,
    standardParams: result.standardParams,
    timeoutShortened: result.timeoutShortened,
    observed: {
      versions: Object.fromEntries(versions.slice(0, 16).map(([name, text]) => [name, publicVersion(text, labels)])),
      gfxTargets: observed.gfxTargets.filter(isGfx).slice(0, 32),
      // The digest of a private image would let anyone who has that image recognise its users.
      imageDigest: isOwnImage ? undefined : observed.imageDigest,
    },
    conditions: result.conditions && { throttled: result.conditions.throttled, busy: result.conditions.busy },
    failure: failure && {
      stage: failure.stage,
      category: failure.category,
      signature: failure.signature,
      exitCode: failure.exitCode,
    },
    // A command of the user's own may give any reason.
    skipReason: result.skipReason && isCustom(publishAs.workload) ? CUSTOM : result.skipReason,
  };
}

function publicGpu(gpu: LocalGpu): Gpu {
  const loaded = Object.entries(gpu.firmware).filter(([, version]) =>
    /^(0x[0-9a-f]{1,8}|\d+(\.\d+){1,2})$/.test(version),
  );
  return {
    vendor: gpu.vendor,
    pciId: gpu.pciId,
    revision: gpu.revision,
    gfx: gpu.gfx,
    computeCapability: gpu.computeCapability,
    computeUnits: gpu.computeUnits,
    vramBytes: gpu.vramBytes,
    gttBytes: gpu.gttBytes,
    firmware: Object.fromEntries(loaded),
    partition: gpu.partition && {
      compute: gpu.partition.compute,
      memory: gpu.partition.memory,
      count: gpu.partition.count,
    },
  };
}

export function publicBootParameters(parameters: Record<string, string>): Setup["bootParameters"] {
  const { bootParameters, bootWords } = publicNames();
  const isPlain = (part: string): boolean => /^(-?\d{1,12}|0x[0-9a-f]{1,8})$/i.test(part) || bootWords.has(part);
  const entries = Object.entries(parameters).map(([name, value]) => {
    if (!bootParameters.has(name)) return [CUSTOM, CUSTOM];
    return [name, value.length <= 64 && value.split(",").every(isPlain) ? value : CUSTOM];
  });
  return Object.fromEntries(entries);
}

function publicSettings(settings: Record<string, string>, labels: Labels): Settings {
  return Object.fromEntries(Object.entries(settings).map(([factor, value]) => publicSetting(factor, value, labels)));
}

/** A setting that cannot be named is still declared, so that the result is not taken for one with default settings. */
export function publicSetting(factor: string, value: string, labels: Labels): [factor: string, value: string] {
  const [group, name] = splitFactor(factor);
  // Flags and options come from closed lists, which the suite was checked against.
  if (group !== "env") return [factor, value];
  const allowed = publishableValues(name);
  if (allowed) return [factor, allowed.test(value) ? value : customName(value, labels)];
  const label = Object.hasOwn(labels, name) ? `-${labels[name]?.replaceAll(":", "-")}` : "";
  return [`env.${CUSTOM}${label}`, customName(value, labels)];
}

/** The value of a shipped workload's parameter. */
export function publicParam(value: Params[string], workload: Workload, labels: Labels): Params[string] {
  return typeof value !== "string" || workload.vocabulary.includes(value) ? value : customName(value, labels);
}

function publicMetrics<Value>(
  values: Record<string, Value>,
  workloadId: string,
  labels: Labels,
): Record<string, Value> {
  const shipped = listPublicMetrics(workloadId);
  const entries = Object.entries(values).flatMap(([name, value]): [string, Value][] => {
    if (shipped.includes(name)) return [[name, value]];
    return Object.hasOwn(labels, name) ? [[customName(name, labels), value]] : [];
  });
  return Object.fromEntries(entries);
}
