// The search among gemm's algorithms, on made-up kernels with a noisy clock.
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { ROOT, scratch } from "../support/cli.ts";
import { requireProgram } from "../support/require.ts";

test("tuning finds the one kernel that is 2% faster, and tries the first even with no time", async (context) => {
  const program = join(scratch(), "search");
  const includes = ["tests/kernels/tuning", "kernels/gemm", "kernels/include"].map((folder) => `-I${folder}`);
  const compile = ["-std=c++17", "-pthread", ...includes, "tests/kernels/tuning/search.cpp", "-o", program];
  await execa(requireProgram(context, "c++"), compile, { cwd: ROOT });
  const search = async (...numbers: number[]) => Number((await execa(program, numbers.map(String))).stdout);

  const bests = [0, 37, 98, 119];
  expect(await Promise.all(bests.map((best, seed) => search(seed, 120, best, 8)))).toEqual(bests);
  expect(await search(1, 1, 0, 0.1)).toBe(0);
  expect(await search(1, 120, 50, 0)).toBe(0);
});
