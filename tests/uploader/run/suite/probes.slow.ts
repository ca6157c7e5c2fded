// The runner's side of the probes, and of a gemm that is partly wrong. Scripts stand in for the programs, which need a GPU.
import { join } from "node:path";
import { expect, test } from "vitest";
import { user, writeFiles } from "../../../support/cli.ts";
import { barePath, pretendPython } from "../../../support/fake-programs.ts";
import { MACHINES } from "../../../support/machines.ts";
import { madeUpTorch, makeVenv } from "../../../support/python.ts";
import { addressOf, makeSysroot } from "../../../support/sysroot.ts";

const DEVICE = { knowngood: "device", backend: "hip", name: "AMD Radeon" };
const printing = (...results: object[]) =>
  `printf '%s\\n' ${[DEVICE, ...results.map((it) => ({ knowngood: "result", ...it })), { knowngood: "done" }]
    .map((line) => `'${JSON.stringify(line)}'`)
    .join(" ")}`;
/** A PyTorch in which every workload passes, after `first` has run. */
const withPyTorch = (first = "", env = {}) =>
  user({ PATH: barePath({ python3: `${first}\n${pretendPython("true")}` }), TRIGGER_UNIT: undefined, ...env });
const ONE_HARSH = ["stress", "--only", "driver-stress-torch,params.probe=fill"];

test.for([
  ["without a terminal or --yes", [], {}, "To agree"],
  ["from a hook", ["--yes", "--if-changed"], {}, "never starts them"],
  ["from a timer", ["--yes"], { TRIGGER_UNIT: "nightly.timer" }, "never starts them"],
] as const)("harsh probes do not start %s", async ([, flags, env, note]) => {
  const { results } = await withPyTorch("", env).json(["run", ...ONE_HARSH, "--sysroot", makeSysroot(), ...flags]);
  expect(results[0]).toMatchObject({ status: "skip", skipReason: "not-agreed", note: expect.stringContaining(note) });
});

test("--yes starts them after a warning, and a pattern never names them", async () => {
  const me = withPyTorch();
  const { stdout, stderr } = await me.run(["run", ...ONE_HARSH, "--sysroot", makeSysroot(), "--yes"]);
  expect(stderr).toMatch(/can\s+freeze\s+the\s+desktop/);
  expect(stdout).toMatch(/driver-stress-torch +probe=fill +.*pass/);
  const suite = me.suite({ stacks: ["host-hip"], workloads: ["driver*"] });
  const { cases } = await me.json(["run", suite, "--dry-run", "--sysroot", makeSysroot()]);
  expect(new Set(cases.map(({ workload }) => workload))).toEqual(new Set(["driver", "driver-torch"]));
});

test("a quick run lays a stalled load to the kernel, and PyTorch still works", async () => {
  const stalled = { check: "fail", signature: "mapped-load-stalls", message: "Loading 8 MiB took 5.01 s." };
  const me = withPyTorch(`case "$*" in *probe=mapped-load*) ${printing(stalled)}; exit 1;; esac`);
  const { stdout } = await me.run(["run", "quick", "--sysroot", makeSysroot()]);
  expect(stdout.replace(/\s+/g, " ")).toMatch(
    /Works . PyTorch.*Does not work . The kernel's GPU driver.*mapped-load fails, and memory-size, idle pass.*5\.01 s.*Next.*knowngood doctor Publish/,
  );
});

test.for([
  ["this GPU", 0, { status: "fail", failure: { category: "gpu-hang", message: expect.stringContaining("ring gfx") } }],
  ["another GPU", 1, { status: "pass" }],
] as const)("a hang of %s that the kernel logs during a probe", async ([, gpu, expected]) => {
  const root = makeSysroot({ "dev/kmsg": "" });
  const line = `3,1,1,-;amdgpu ${addressOf(gpu)}: amdgpu: ring gfx_0.0.0 timeout, signaled seq=1, emitted seq=3`;
  const me = withPyTorch(`case "$*" in *probe=idle*) echo '${line}' >> ${join(root, "dev/kmsg")};; esac`);
  const { results } = await me.json(["run", "driver", "--only", "driver-torch,stack=host-hip", "--sysroot", root]);
  expect(results).toMatchObject([{ status: "pass" }, { status: "pass" }, expected]);
});

test("doctor offers the probe that an advisory names, and that command plans it alone", async () => {
  const [me, machine] = [withPyTorch(), ["--sysroot", MACHINES.rx9070xt()]];
  const { stdout } = await me.run(["doctor", ...machine]);
  expect(stdout).toMatch(/freeze\s+the\s+desktop\.\s+knowngood run stress --only params.probe=long-job/);
  const offered = stdout.match(/knowngood (run driver .*)/)[1].split(" ");
  const { cases } = await me.json([...offered, "--dry-run", ...machine]);
  expect(new Set(cases.map(({ params }) => params.probe))).toEqual(new Set(["mapped-load"]));
});

test("the probe that doctor offers runs in the Python that was named", async (context) => {
  const [me, machine] = [user(), ["--sysroot", MACHINES.rx9070xt()]];
  const { folder } = makeVenv(context, madeUpTorch("2.9.1+rocm6.4", "6.4.43484"));
  const { stdout } = await me.run(["doctor", "--python", folder, ...machine]);
  const offered = stdout.match(/knowngood (run driver .*)/)[1].split(" ");
  const { cases } = await me.json([...offered, "--dry-run", ...machine]);
  expect(cases).toMatchObject([{ stack: "python", params: { probe: "mapped-load" } }]);
});

test("a wrong library fails its dtype and the stack, and hides nothing that passed", async () => {
  const output = printing(
    { params: { dtype: "fp32" }, check: "pass", samples: { tflops: [30] } },
    { params: { dtype: "fp16", library: "hipblas" }, check: "pass" },
    {
      params: { dtype: "fp16", library: "hipblaslt" },
      check: "fail",
      signature: "hipblaslt-wrong",
      message: "9 wrong",
    },
    { params: { dtype: "bf16" }, check: "fail", message: "7 wrong" },
  );
  const me = withPyTorch(`case "$*" in *gemm.py*) ${output}; exit 1;; esac`);
  const suite = me.suite({ stacks: ["host-hip"], workloads: ["gemm-torch"], phases: ["check", "performance"] });
  const run = ["run", suite, "--sysroot", makeSysroot()];
  const { results } = await me.json(run);
  expect(results.slice(0, 5)).toMatchObject([
    { status: "pass", checked: true, params: { dtype: "fp32" }, metrics: { tflops: 30 } },
    { status: "pass", params: { dtype: "fp16", library: "hipblas" } },
    { status: "fail", failure: { category: "wrong-result", signature: "hipblaslt-wrong", message: "9 wrong" } },
    { status: "fail", params: { dtype: "bf16" }, failure: { message: "7 wrong" } },
    { status: "skip", skipReason: "earlier-phase" },
  ]);
  expect(results[3].failure.signature).toBeUndefined();
  const { stdout, exitCode } = await me.run([...run, "--fail-on", "nothing-works"]);
  expect([exitCode, stdout]).toEqual([3, expect.stringMatching(/dtype=fp16 library=hipblaslt +.*fail/)]);
  expect((await me.run(["report"])).stdout).toContain("broken");
});

test("a plug-in cannot fill in a metric that a shipped workload declares and did not measure", async () => {
  const me = withPyTorch(`case "$*" in *probe=idle*) ${printing({ check: "pass" })}; exit 0;; esac`);
  const metrics = ["wake_ms", "mine"].map((name) => `{ name: "${name}", compute: () => 7 }`);
  writeFiles(me.folder, { "suites/own.mjs": `export default { metrics: [${metrics}] }` });
  const suite = me.suite({ stacks: ["host-hip"], workloads: ["driver-torch"], plugins: ["own.mjs"] });
  const { results } = await me.json(["run", suite, "--only", "params.probe=idle", "--sysroot", makeSysroot()]);
  expect(results.map(({ status, metrics }) => [status, metrics])).toEqual([["pass", { mine: 7 }]]);
});
