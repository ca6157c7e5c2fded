import { existsSync, realpathSync, statfsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import which from "which";
import { identifyGpu } from "../../schema/hardware.ts";
import type { LocalGpu, LocalSetup } from "../../schema/run.ts";
import { formatBytes } from "../../web/format.ts";
import { checkEngineChoice, type Engine, findEngine } from "../engine/connect.ts";
import { InputError } from "../errors.ts";
import { fingerprint } from "../fingerprint/index.ts";
import { readSoftware } from "../fingerprint/software.ts";
import type { Sysroot } from "../fingerprint/sysroot.ts";
import { findInterpreter, listEnvironments } from "../plan/python.ts";
import { hardwareProfiles } from "../profiles/hardware.ts";
import { statePath } from "../state/paths.ts";
import { type Advice, advise, type HostSoftware } from "./advice.ts";
import { compareWithLastGood, type LastGoodRun } from "./changes.ts";
import { blocked, blockedOpenly, type Check, passed } from "./check.ts";
import { deviceNodes, findDeviceObstacle } from "./devices.ts";
import { checkFirmware } from "./firmware.ts";
import { checkGtt } from "./memory.ts";
import { checkOverride } from "./override.ts";
import { checkTorch, tryTorch } from "./torch.ts";

export interface Examination extends LocalSetup {
  gpus: (LocalGpu & { model: string; name: string })[];
  software: HostSoftware;
  lastGoodRun: LastGoodRun | null;
  readiness: Check[];
  advisories: Advice[];
}

export interface ExamineOptions {
  engine: string;
  python?: string;
}

/** A ROCm image takes about this much. */
const IMAGE_BYTES = 30 * 2 ** 30;
const RUN_BYTES = 2 ** 30;

/** Under a system root, only what its files can tell is checked: the engine and the disk would be this machine's. */
export async function examine(system: Sysroot, options: ExamineOptions): Promise<Examination> {
  checkEngineChoice(options.engine);
  const python = await choosePython(system, options.python);
  const environments = python ? listEnvironments([python]) : [];
  const [setup, installed, trial, search] = await Promise.all([
    fingerprint(system),
    readSoftware(system, []),
    python ? tryTorch(python) : null,
    system.isLive ? findEngine(options.engine) : undefined,
  ]);
  const engine = search?.engine ?? null;
  await engine?.close();
  const pytorch = trial ? trial.torch : (Object.values(installed.environments).find(Boolean) ?? null);
  const software = { rocm: installed.rocm, mesa: installed.mesa, pytorch, python };
  const readiness = [
    ...checkGpus(setup, system, engine),
    ...checkFirmware(setup, system),
    ...checkGtt(setup, system),
    ...checkOverride(setup, system, environments),
    ...checkTorch(pytorch, trial, setup),
  ];
  if (search) {
    readiness.push(
      search.engine
        ? passed("engine", describeEngine(search.engine))
        : blocked("engine", search, "No container engine is in use."),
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
  const lastGoodRun = await compareWithLastGood(setup, system);
  return { ...setup, gpus, software, lastGoodRun, readiness, advisories: advise(setup, software, system) };
}

/** Another system's programs are never run, and this one's python3 says nothing about it. */
async function choosePython(system: Sysroot, given: string | undefined): Promise<string | null> {
  if (given === undefined) {
    const usual = system.isLive ? await which("python3", { nothrow: true }) : null;
    return usual && resolve(usual);
  }
  const python = findInterpreter(given);
  const isInside = (path: string): boolean => `${realpathSync(path)}/`.startsWith(`${realpathSync(system.root)}/`);
  if (!system.isLive && [python, dirname(python)].some(isInside))
    throw new InputError(
      `--python ${given} is under --sysroot, whose programs are never run. Leave out one of the two.`,
    );
  return python;
}

function checkGpus({ gpus }: LocalSetup, system: Sysroot, engine: Engine | null): Check[] {
  if (gpus.length === 0) {
    return [
      blockedOpenly("gpu", {
        problem: "No GPU was found, so only CPU stacks run.",
        fix: "If there is one, see whether lspci -nn lists it.",
      }),
    ];
  }
  const undriven = gpus.filter(({ ordinal, vendor }) => ordinal === null && (vendor === "amd" || system.isLive));
  const checks = undriven.map((gpu) =>
    blockedOpenly("driver", {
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
    obstacle
      ? blocked("devices", obstacle, "The GPU's device nodes cannot be opened.")
      : passed("devices", "You can open /dev/kfd and the render nodes."),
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
  return blockedOpenly("compiler", {
    problem: "There is no C++ compiler, so nothing is measured on the host's CPU.",
    fix: command ? `Run sudo ${command}.` : "Install g++ or clang++, or name one in CXX.",
  });
}

function checkDisk(id: string, path: string, wanted: number, fix: string): Check {
  const free = freeBytes(path);
  const summary = `${formatBytes(free)} free for ${path}.`;
  return free >= wanted
    ? passed(id, summary)
    : blocked(id, { problem: `Only ${summary}`, fix }, "Disk space is short.");
}

export function freeBytes(path: string): number {
  if (!existsSync(path)) return freeBytes(dirname(path));
  const { bavail, bsize } = statfsSync(path);
  return bavail * bsize;
}
