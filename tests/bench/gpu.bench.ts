// stream through the CLI, beside PyTorch on the same GPU in the same run.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execaSync } from "execa";

const home = mkdtempSync(join(tmpdir(), "knowngood-bench-"));
const suite = join(home, "suite.yaml");
writeFileSync(suite, "stacks: [host-hip, host-cuda]\nworkloads: [stream]\nphases: [performance]\n");
const cli = join(process.env.KNOWNGOOD_TEST_DIST ?? "dist", "knowngood.mjs");
const { results } = JSON.parse(
  execaSync(process.execPath, [cli, "run", suite, "--json"], { env: { KNOWNGOOD_HOME: home } }).stdout,
);
rmSync(home, { recursive: true });

const passes = results.filter(({ status }) => status === "pass");
if (passes.length === 0) {
  console.log(
    "Not measured:",
    results.map(({ stack, note, failure }) => `${stack}: ${note ?? failure.message}`).join(" "),
  );
} else {
  const peer = JSON.parse(
    execaSync("python3", ["tests/bench/torch_stream.py", String(passes[0].params.arrayMib)]).stdout,
  );
  console.log(passes[0].observed.device);
  console.table(
    passes.map(({ params: { op }, metrics: { bandwidth_gbps: ours } }) => ({
      op,
      "GB/s": Math.round(ours),
      ...(peer[op] && { PyTorch: Math.round(peer[op]), ratio: Number((ours / peer[op]).toFixed(4)) }),
    })),
  );
}
