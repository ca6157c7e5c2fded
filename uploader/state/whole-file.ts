import { renameSync, rmSync, writeFileSync } from "node:fs";

/** Writes a file that appears whole or not at all, so that a kill or a full disk leaves the earlier one as it was. */
export function writeWhole(path: string, text: string): void {
  const draft = `${path}.${process.pid}.part`;
  try {
    writeFileSync(draft, text, { flush: true });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw naming(path, error);
  }
}

/** Node names the file where opening it fails, and not where a write does. */
export function naming(path: string, error: unknown): unknown {
  if (!(error instanceof Error) || "path" in error) return error;
  return Object.assign(error, { path, message: `${error.message} '${path}'` });
}
