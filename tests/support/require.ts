import type { TestContext } from "vitest";
import which from "which";

/** Skips loudly where something real is missing. In CI that is a failure instead. */
export function lacking(context: TestContext, what: string): never {
  if (process.env.KNOWNGOOD_TEST_STRICT) throw new Error(`CI needs ${what}`);
  console.warn(`SKIPPED "${context.task.name}": it needs ${what}`);
  return context.skip(`it needs ${what}`);
}

export function requireProgram(context: TestContext, name: string): string {
  return which.sync(name, { nothrow: true }) ?? lacking(context, name);
}
