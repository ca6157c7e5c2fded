import { compareText } from "./collections.ts";
import type { Kernel } from "./setup.ts";

/** Splits a `uname -r` into its parts. */
export function parseKernel(release: string | null): Kernel {
  const match = release?.match(/^(\d{1,3})\.(\d{1,3})(?:\.(\d{1,4}))?(?!\d)(.*)$/);
  if (!match) return { release, major: null, minor: null, patch: null, rc: null, abi: null, flavour: null };
  const suffix = match[4] ?? "";
  const rc = suffix.match(/(?:^|[-.~\d])rc(\d{1,2})(?!\d)/)?.[1];
  // Mainline builds (6.18.7-061807-generic) repeat the version where Ubuntu's own have the ABI number.
  const abi = Number(match[3] ?? 0) === 0 ? suffix.match(UBUNTU_SUFFIX)?.[1] : undefined;
  return {
    release,
    major: Number(match[1]),
    minor: Number(match[2]),
    patch: Number(match[3] ?? 0),
    rc: rc === undefined ? null : Number(rc),
    abi: abi === undefined ? null : Number(abi),
    flavour: findFlavour(suffix),
  };
}

const UBUNTU_SUFFIX = /^-([1-9]\d{0,3})-(?:generic|oem|lowlatency|realtime|aws|azure|gcp|gke|oracle|kvm|nvidia|ibm)\b/;

/** The words that end a release, such as `oem`, `cachyos` or `microsoft-standard-WSL2`. */
function findFlavour(suffix: string): string | null {
  const words = suffix.split("-").slice(1);
  const start = words.findLastIndex((word) => !/^[A-Za-z][A-Za-z0-9]*$/.test(word) || /^rc\d+$/.test(word)) + 1;
  return words.slice(start).join("-") || null;
}

/** Orders kernel releases: by number, a release candidate before its release, then by the distribution's suffix. */
export function compareKernels(left: string, right: string): number {
  const rank = (release: string): number[] => {
    const { major, minor, patch, rc } = parseKernel(release);
    return [major ?? -1, minor ?? -1, patch ?? -1, rc ?? Number.MAX_SAFE_INTEGER];
  };
  const other = rank(right);
  const difference = rank(left)
    .map((part, index) => part - (other[index] ?? 0))
    .find((step) => step !== 0);
  return difference ?? compareVersions(left, right);
}

/** The linux-firmware date that a package version starts with, as YYYYMMDD. */
export function firmwareDate(version: string): string | null {
  return version.match(/^(?:\d{1,2}:)?(20\d{6})(?!\d)/)?.[1] ?? null;
}

/** Orders firmware package versions by date. Epochs are ignored: each distribution has its own. */
export function compareFirmware(left: string, right: string): number {
  const withoutEpoch = (version: string): string => version.replace(/^\d+:/, "");
  return (
    compareText(firmwareDate(left) ?? "", firmwareDate(right) ?? "") ||
    compareVersions(withoutEpoch(left), withoutEpoch(right)) ||
    compareText(left, right)
  );
}

const numeric = new Intl.Collator("en", { numeric: true });

/** A total order in which runs of digits compare as numbers. */
export function compareVersions(left: string, right: string): number {
  return numeric.compare(left, right) || compareText(left, right);
}

/** Whether `version` is `prefix` or lies under it: 6.18 holds 6.18.4, and not 6.180. */
export function isWithin(version: string, prefix: string): boolean {
  return version.startsWith(prefix) && !/\d/.test(version.charAt(prefix.length));
}
