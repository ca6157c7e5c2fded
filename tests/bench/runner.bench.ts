// The runner on 100 trivial cases, beside a shell loop of the engine's own `run`.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import which from "which";
import { BUSYBOX, ENGINES, startEngine } from "../support/start-engine.ts";

const CASES = 100;
const cli = join(process.env.KNOWNGOOD_TEST_DIST ?? "dist", "knowngood.mjs");
const home = mkdtempSync(join(tmpdir(), "knowngood-bench-"));
const suite = join(home, "suite.yaml");
const stacks = [{ image: BUSYBOX, backend: "cpu" }];
writeFileSync(
  suite,
  JSON.stringify({
    stacks,
    workloads: [{ id: "nothing", command: ["true"] }],
    axes: { "env.N": [...Array(CASES).keys()] },
  }),
);

async function seconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

const rows = [];
for (const kind of ENGINES) {
  const engine = await startEngine(kind, await which("busybox")).catch((error) =>
    console.log(`${kind} not measured: ${error.message}`),
  );
  if (!engine) continue;
  // The same isolation as a case gets, and the limits without which Podman may not start.
  const limits = kind === "podman" ? "--ulimit nofile=1024:1024 --ulimit nproc=4096:4096" : "";
  const loop = (count: number) => () =>
    execa(
      "sh",
      ["-ec", `for n in $(seq ${count}); do ${kind} run --rm --network none ${limits} -e N=$n ${BUSYBOX} true; done`],
      { env: engine.env },
    );
  try {
    // The loop runs half before and half after, so that a change in the machine's load falls on both.
    const before = await seconds(loop(CASES / 2));
    const runner = await seconds(() =>
      execa(process.execPath, [cli, "run", suite, "--engine", engine.socket, "--fail-on", "fail,error"], {
        env: { KNOWNGOOD_HOME: home },
      }),
    );
    const shell = before + (await seconds(loop(CASES / 2)));
    rows.push({
      engine: kind,
      "runner s": Number(runner.toFixed(1)),
      "shell loop s": Number(shell.toFixed(1)),
      ratio: Number((runner / shell).toFixed(2)),
    });
  } finally {
    await engine.stop();
  }
}
rmSync(home, { recursive: true });
console.table(rows);
