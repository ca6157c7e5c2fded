import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // Tests named *.slow.ts would take `npm test` past a few minutes. They run in CI, and with `npm run test:slow`.
    include: [process.env.KNOWNGOOD_TEST_SLOW ? "tests/**/*.slow.ts" : "tests/**/*.test.ts"],
    setupFiles: ["tests/support/seed.ts"],
    testTimeout: 90_000,
    hookTimeout: 180_000,
    // Most tests wait on child processes, so two workers pay off even on two cores.
    maxWorkers: 2,
  },
});
