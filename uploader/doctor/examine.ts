import { existsSync, statfsSync } from "node:fs";
import { dirname } from "node:path";
import which from "which";
import type { Advisory } from "../../schema/advisory.ts";
import { identifyGpu } from "../../schema/hardware.ts";
import type { LocalGpu, LocalSetup } from "../../schema/run.ts";
import { formatBytes } from "../../web/format.ts";
import { type Engine, findEngine } from "../engine/connect.ts";
import { fingerprint } from "../fingerprint/index.ts";
import { findRpmDatabase } from "../fingerprint/packages.ts";
import type { Sysroot } from "../fingerprint/sysroot.ts";
import { matchAdvisories } from "../profiles/advisories.ts";
import { hardwareProfiles } from "../profiles/hardware.ts";
import { statePath } from "../state/paths.ts";
import { deviceNodes, findDeviceObstacle, type Obstacle } from "./devices.ts";

/** One thing that a run needs. `fix` is null where it is in order. */
export interface Check {
  id: string;
  ok: boolean;
  summary: string;
  fix: string | null;
}

export interface Examination extends LocalSetup {
  gpus: (LocalGpu & { model: string; name: string })[];
  readiness: Check[];
  advisories: Pick<Advisory, "id" | "title" | "fix" | "sources">[];
}

/** A ROCm image takes about this much. */
const IMAGE_BYTES = 30 * 2 ** 30;
const RUN_BYTES = 2 ** 30;

/** Under a system root, only what its files can tell is checked: the engine and the disk would be this machine's. */
export async function examine(system: Sysroot, engineChoice: string): Promise<Examination> {
  const [setup, search] = await Promise.all([
    fingerprint(system),
    system.isLive ? findEngine(engineChoice) : undefined,
  ]);
  const engine = search?.engine ?? null;
  await engine?.close();
  const readiness = [...checkGpus(setup, system, engine), ...checkFirmware(setup, system)];
  if (search) {
    readiness.push(
      search.engine ? passed("engine", describeEngine(search.engine)) : blocked("engine", search),
      await checkCompiler(setup),
      checkDisk("disk", statePath("data"), RUN_BYTES, "Free some space, or set KNOWNGOOD_HOME to a larger disk."),
    );
  }
  if (engine?.storage) {
    readiness.push(
      checkDisk("image-disk", engine.storage, IMAGE_BYTES, `Free some space: ${engine.kind} system prune.`),
    );
  }
  const gpus = setup.gpus.map((gpu) => {
    const { id, name } = identifyGpu(gpu, hardwareProfiles());
    return { model: id, name, ...gpu };
  });
  const advisories = matchAdvisories(setup).map(({ id, title, fix, sources }) => ({ id, title, fix, sources }));
  return { ...setup, gpus, readiness, advisories };
}

function passed(id: string, summary: string): Check {
  return { id, ok: true, summary, fix: null };
}

function blocked(id: string, { problem, fix }: Obstacle): Check {
  return { id, ok: false, summary: problem, fix };
}

function checkGpus({ gpus }: LocalSetup, system: Sysroot, engine: Engine | null): Check[] {
  if (gpus.length === 0) {
    return [
      blocked("gpu", {
        problem: "No GPU was found, so only CPU stacks run.",
        fix: "If there is one, see whether lspci -nn lists it.",
      }),
    ];
  }
  const undriven = gpus.filter(({ ordinal, vendor }) => ordinal === null && (vendor === "amd" || system.isLive));
  const checks = undriven.map((gpu) =>
    blocked("driver", {
      problem: `No compute driver offers GPU ${gpus.indexOf(gpu)}.`,
      fix:
        gpu.vendor === "amd"
          ? "Run sudo modprobe amdgpu, then read sudo dmesg | grep -E 'amdgpu|kfd'."
          : "Run nvidia-smi to see why.",
    }),
  );
  const nodes = deviceNodes(
    gpus.filter(({ vendor, ordinal }) => vendor === "amd" && ordinal !== null),
    "hip",
    system,
  );
  if (nodes.length === 0 || !system.stat("/dev")) return checks;
  const obstacle = findDeviceObstacle(nodes, system, null) ?? findDeviceObstacle(nodes, system, engine);
  return [
    ...checks,
    obstacle ? blocked("devices", obstacle) : passed("devices", "You can open /dev/kfd and the render nodes."),
  ];
}

function checkFirmware({ firmware, gpus }: LocalSetup, system: Sysroot): Check[] {
  if (!gpus.some(({ vendor }) => vendor === "amd")) return [];
  const loaded = "Results are filed under the loaded version.";
  if (firmware.changedSinceBoot)
    return [blocked("firmware", { problem: `The firmware package changed after boot. ${loaded}`, fix: "Reboot." })];
  if (firmware.shadowed) {
    const fix = "To use the package's, remove amdgpu-dkms-firmware or /lib/firmware/updates/amdgpu, and reboot.";
    return [blocked("firmware", { problem: `Other files shadow the firmware package. ${loaded}`, fix })];
  }
  if (firmware.package || !findRpmDatabase(system) || which.sync("rpm", { nothrow: true })) return [];
  return [
    blocked("firmware", {
      problem: "The package database cannot be read without rpm.",
      fix: "Install rpm on this machine.",
    }),
  ];
}

function describeEngine({ kind, version, rootless }: Engine): string {
  return `${kind} ${version}, ${rootless ? "rootless" : "rootful"}.`;
}

async function checkCompiler({ distribution }: LocalSetup): Promise<Check> {
  for (const name of process.env.CXX ? [process.env.CXX] : ["c++", "g++", "clang++"]) {
    const path = await which(name, { nothrow: true });
    if (path) return passed("compiler", `${path} builds the CPU benchmark.`);
  }
  const commands: Record<string, string> = {
    debian: "apt install g++",
    fedora: "dnf install gcc-c++",
    arch: "pacman -S gcc",
    suse: "zypper install gcc-c++",
  };
  const command = Object.entries(commands).find(([family]) =>
    [distribution.id, ...distribution.like].includes(family),
  )?.[1];
  return blocked("compiler", {
    problem: "There is no C++ compiler, so nothing is measured on the host's CPU.",
    fix: command ? `Run sudo ${command}.` : "Install g++ or clang++, or name one in CXX.",
  });
}

function checkDisk(id: string, path: string, wanted: number, fix: string): Check {
  const free = freeBytes(path);
  const summary = `${formatBytes(free)} free for ${path}.`;
  return free >= wanted ? passed(id, summary) : blocked(id, { problem: `Only ${summary}`, fix });
}

export function freeBytes(path: string): number {
  if (!existsSync(path)) return freeBytes(dirname(path));
  const { bavail, bsize } = statfsSync(path);
  return bavail * bsize;
}
