import { closeSync, constants, openSync, readSync } from "node:fs";
import { attempt, codeOf } from "../errors.ts";
import type { Sysroot } from "../fingerprint/sysroot.ts";

const ABOUT_GPU = /amdgpu|amdkfd|\bkfd\b|\[drm|NVRM|libhsa|libamdhip/;
/** A faulting GPU can print without end. */
const MAX_READS = 20_000;

/** The GPU driver's messages in the kernel's log. Most distributions let only root read it; then there are none. */
export class KernelLog {
  private readonly file: number | undefined;

  constructor(system: Sysroot) {
    this.file = attempt(() => openSync(system.locate("/dev/kmsg"), constants.O_RDONLY | constants.O_NONBLOCK));
  }

  /** The messages since the last call. */
  take(): string[] {
    if (this.file === undefined) return [];
    const buffer = Buffer.alloc(8192);
    let text = "";
    for (let reads = 0; reads < MAX_READS; reads++) {
      try {
        const length = readSync(this.file, buffer);
        if (length === 0) break;
        text += buffer.toString("utf8", 0, length);
      } catch (error) {
        // EPIPE says that older records were overwritten, and EAGAIN that there are no more.
        if (codeOf(error) !== "EPIPE") break;
      }
    }
    return text
      .split("\n")
      .flatMap((record) => record.match(/^\d+,[^;]*;(.*)/)?.[1] ?? [])
      .filter((line) => ABOUT_GPU.test(line));
  }

  close(): void {
    if (this.file !== undefined) closeSync(this.file);
  }
}
