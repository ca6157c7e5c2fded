import { readdirSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import type { TestContext } from "vitest";
import { scratch, writeFiles } from "./cli.ts";
import { requireProgram } from "./require.ts";

/** A real venv that holds these files among its packages. */
export function makeVenv(context: TestContext, files: Record<string, string> = {}, name = "venv") {
  const folder = join(scratch(), name);
  execaSync(requireProgram(context, "python3"), ["-m", "venv", "--without-pip", folder]);
  const packages = join(folder, "lib", readdirSync(join(folder, "lib"))[0], "site-packages");
  return { folder, packages: writeFiles(packages, files) };
}

/** The files of a made-up PyTorch, whose import runs `code`. */
export function madeUpTorch(version: string, hip: string | null, code = ""): Record<string, string> {
  return {
    "torch/__init__.py": `${code}\n`,
    "torch/version.py": `from typing import Optional\n\n__version__ = '${version}'\ncuda: Optional[str] = None\nhip: Optional[str] = ${hip ? `'${hip}'` : "None"}\n`,
  };
}

export const LACKS_LIBRARY =
  'raise ImportError("libamdhip64.so.6: cannot open shared object file: No such file or directory")';
