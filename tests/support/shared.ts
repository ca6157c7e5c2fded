import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { TestContext } from "vitest";

const ROOT = resolve(process.env.KNOWNGOOD_TEST_DATA ?? resolve(import.meta.dirname, "../../../shared/data"));

/** The path of other people's sample data, which is not in the repository. Skips the test where it is absent. */
export function thirdPartyData(context: TestContext, path: string): string {
  const found = resolve(ROOT, path);
  if (!existsSync(found)) context.skip(`third-party sample ${path} is absent; KNOWNGOOD_TEST_DATA names its folder`);
  return found;
}
