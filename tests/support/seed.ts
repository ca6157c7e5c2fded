import fc from "fast-check";

// A fixed seed keeps property tests repeatable. Set KNOWNGOOD_TEST_SEED to explore further.
fc.configureGlobal({ seed: Number(process.env.KNOWNGOOD_TEST_SEED ?? 1151) });
