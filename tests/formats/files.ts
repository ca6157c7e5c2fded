import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ROOT } from "../support/cli.ts";

export const FIXTURES = join(ROOT, "tests/fixtures/v1");

/** Every file under a folder, to show that nothing in it has changed. */
export function contentsOf(folder: string): Record<string, string> {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(path, "base64")]));
}

export function refusal(exitCode: number, message: RegExp): object {
  return { exitCode, stdout: "", stderr: expect.stringMatching(message) };
}
