/** Multiplies the number of generated inputs, for a longer search with KNOWNGOOD_TEST_SEED. */
export function runs(usual: number): { numRuns: number } {
  return { numRuns: usual * Number(process.env.KNOWNGOOD_TEST_RUNS ?? 1) };
}
