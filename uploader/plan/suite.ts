import { statSync } from "node:fs";
import { basename, dirname, extname, resolve } from "node:path";
import { InputError } from "../errors.ts";
import { listProfiles } from "../profiles/load.ts";
import { type Mistake, parseYaml, suggest } from "../profiles/yaml.ts";
import { shippedPath } from "../state/paths.ts";
import { readUserText } from "../state/user-file.ts";
import { checkFactors } from "./factors.ts";
import { resolveStacks, type Stack } from "./stack.ts";
import { SuiteFile, VERBATIM_KEYS } from "./suite-format.ts";
import { type ChosenWorkload, resolveWorkloads } from "./workloads.ts";

const MAX_SUITE_BYTES = 256 * 1024;

export interface SuiteSource {
  text: string;
  path: string;
  isShipped: boolean;
}

/** A suite whose every name has been checked. */
export interface Suite extends Omit<SuiteFile, "stacks" | "workloads"> {
  name: string;
  source: SuiteSource;
  stacks: Stack[];
  workloads: ChosenWorkload[];
}

/** Finds a shipped suite by name, or a file by path. */
export async function findSuite(nameOrPath: string): Promise<SuiteSource> {
  const shipped = listProfiles("suites");
  const isShipped = shipped.includes(nameOrPath);
  const path = isShipped ? shippedPath("profiles", "suites", `${nameOrPath}.yaml`) : resolve(nameOrPath);
  if (!isShipped && !/[./]/.test(nameOrPath) && !statSync(path, { throwIfNoEntry: false })) {
    throw new InputError(`There is no suite or file named "${nameOrPath}". ${suggest(nameOrPath, shipped)}`);
  }
  return { text: await readUserText(path, MAX_SUITE_BYTES), path, isShipped };
}

export function parseSuite(source: SuiteSource): Suite {
  const { value: file, errorAt } = parseYaml(source.text, source.path, SuiteFile, VERBATIM_KEYS);
  const folder = dirname(source.path);
  const mistakes: Mistake[] = [];
  const stacks = resolveStacks(file.stacks, folder, mistakes);
  const workloads = resolveWorkloads(file.workloads, folder, mistakes);
  const suite = { ...file, name: file.name ?? basename(source.path, extname(source.path)), source, stacks, workloads };
  if (mistakes.length === 0) mistakes.push(...checkFactors(suite));
  if (mistakes.length > 0) throw errorAt(mistakes);
  return suite;
}
