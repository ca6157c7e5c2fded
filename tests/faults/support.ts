import { join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { scratch, writeFiles } from "../support/cli.ts";

/** A command ended with this status, said this, and printed no stack trace. */
export function expectRefusal(ended: { exitCode?: number; stderr: string }, status: number, words: RegExp): void {
  expect(ended.stderr).not.toMatch(/^\s+at .*:\d+:\d+/m);
  expect({ status: ended.exitCode, said: ended.stderr }).toEqual({ status, said: expect.stringMatching(words) });
}

export function outline({ results }): string[] {
  return results.map(({ workload, status }) => `${workload} ${status}`);
}

/** Variables under which the CLI's deadlines for an answer are a fortieth as long, once `flag` exists. */
export function impatience(flag = "/"): Record<string, string> {
  const code = `import { existsSync } from "node:fs";
    const { timeout } = AbortSignal;
    AbortSignal.timeout = (ms) => timeout(existsSync(${JSON.stringify(flag)}) ? ms / 40 : ms);`;
  return { NODE_OPTIONS: `--import=${join(writeFiles(scratch(), { "impatient.mjs": code }), "impatient.mjs")}` };
}

/** As many values as are asked for, which are the same for the same seed. */
export function draw<Value>(arbitrary: fc.Arbitrary<Value>, count: number): Value[] {
  return fc.sample(fc.noBias(arbitrary), count);
}
