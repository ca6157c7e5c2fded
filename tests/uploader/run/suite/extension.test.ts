import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CATALOGUE } from "../../../../uploader/cli/list/catalogue.ts";
import { ROOT, user, writeFiles } from "../../../support/cli.ts";
import { requireProgram } from "../../../support/require.ts";
import { makeSysroot } from "../../../support/sysroot.ts";

const example = (name: string) => join(ROOT, "examples", name, "suite.yaml");

test("a source of one's own is built by the suite's compiler, before the environment's", async (context) => {
  const compiler = requireProgram(context, "c++");
  const me = user({ CXX: "/no/such/compiler" });
  const files = Object.fromEntries(
    readdirSync(join(ROOT, "examples/own-source")).map((name) => [
      name,
      readFileSync(join(ROOT, "examples/own-source", name), "utf8"),
    ]),
  );
  writeFiles(me.folder, { ...files, "suite.yaml": `${files["suite.yaml"]}compilers: { cpu: ${compiler} }\n` });
  const { results } = await me.json(["run", "suite.yaml", "--only", "host-cpu"]);
  expect(results).toMatchObject([
    { status: "pass", checked: true, params: { mib: 64, op: "fill" }, spread: { bandwidth_gbps: { samples: 10 } } },
  ]);
});

test("the example of a binary", async () => {
  expect((await user().json(["run", example("own-binary")])).results).toMatchObject([
    { status: "pass", checked: true, metrics: { latency_us: expect.any(Number) } },
  ]);
});

test("the example of a plug-in adds a workload and a metric, and neither is published by name", async () => {
  const me = user();
  const { results } = await me.json(["run", example("plugin")]);
  expect(results.map(({ params, status }) => [params.blockKib, status])).toEqual([
    [4, "pass"],
    [1024, "pass"],
  ]);
  expect(results[0].metrics.blocks_per_second).toBeCloseTo((results[0].metrics.bandwidth_gbps * 1e9) / 4096);
  const { payload } = await me.json(["verify", (await me.json(["bundle"])).bundles[0].path]);
  expect([payload.results[0].workload, Object.keys(payload.results[0].metrics)]).toEqual([
    "custom",
    ["bandwidth_gbps"],
  ]);
});

test("a plug-in keeps a metric whose name a later release ships, and it is published only with a label", async () => {
  const me = user();
  const metrics = ["rounds", "wake_ms"].map((name) => `{ name: "${name}", compute: () => 7 }`);
  writeFiles(me.folder, { "suites/own.mjs": `export default { metrics: [${metrics}] }` });
  const workloads = [{ id: "job", command: "true" }];
  const suite = me.suite({ stacks: ["host-cpu"], workloads, plugins: ["own.mjs"], labels: { wake_ms: "wake" } });
  expect((await me.json(["run", suite])).results[0].metrics).toEqual({ rounds: 7, wake_ms: 7 });
  const { payload } = await me.json(["verify", (await me.json(["bundle"])).bundles[0].path]);
  expect(payload.results[0].metrics).toEqual({ "custom:wake": 7 });
});

test("a faulty plug-in is named, and costs no more than its own part", async () => {
  const me = user();
  writeFiles(me.folder, {
    "suites/shape.mjs": 'export default { metrics: [{ name: "tflops", compute: 1 }] }',
    "suites/throws.mjs": `export default {
      workloads: [{ id: "unread", command: () => ["true"], read: () => [{ samples: { x: [NaN] }, check: "pass" }] }],
      metrics: [{ name: "oops", compute() { throw new Error("no"); } }] }`,
  });
  const suite = (plugin: string) =>
    me.suite({ stacks: ["host-cpu"], workloads: ["unread", { id: "fine", command: "true" }], plugins: [plugin] });
  expect(await me.run(["run", suite("shape.mjs")])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/suite.yaml:\d+: shape.mjs: .*a shipped metric/),
  });
  const { results } = await me.json(["run", suite("throws.mjs")]);
  expect(results).toMatchObject([{ status: "error", failure: { category: "bad-output" } }, { status: "pass" }]);
});

test("a real profiler wraps a case, its files are kept, and nothing of it is published", async (context) => {
  requireProgram(context, "strace");
  const me = user();
  const workloads = [{ id: "read", command: "cat /dev/null; echo 7", metrics: { tflops: "^(\\d+)" } }];
  const suite = me.suite({
    stacks: ["host-cpu"],
    workloads,
    profiler: { id: "strace", options: ["-f", "-e", "trace=execve"] },
  });
  const { folder, results } = await me.json(["run", suite]);
  expect(results).toMatchObject([{ status: "pass", metrics: { tflops: 7 }, settings: { profiler: "strace" } }]);
  const trace = readFileSync(join(folder, "profiles", results[0].case, "trace.txt"), "utf8");
  expect([trace.includes('["cat", "/dev/null"]'), trace.includes("openat")]).toEqual([true, false]);
  expect(await me.run(["bundle"])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("never published") });
  expect((await me.json(["run", suite, "--profile", "ncu"], { env: { PATH: "/usr/bin:/bin" } })).results).toMatchObject(
    [{ skipReason: "no-profiler" }],
  );
});

test("a runtime profile sets its variables, and another library version is an error", async () => {
  const me = user();
  const talk = (rccl: string) =>
    `echo '{"knowngood":"versions","versions":{"rccl":"${rccl}"}}'; test $NCCL_MIN_NCHANNELS = 112 && echo '{"knowngood":"result","check":"pass"}'; echo '{"knowngood":"done"}'`;
  const workloads = ["2.27.7", "2.26.6"].map((rccl) => ({ id: `v${rccl}`, protocol: true, command: talk(rccl) }));
  const args = [
    "run",
    me.suite({
      stacks: ["host-hip"],
      workloads,
      runtime: { expect: { rccl: "2.27" }, env: { NCCL_MIN_NCHANNELS: 112 } },
    }),
    "--sysroot",
    makeSysroot(),
  ];
  expect((await me.json(args)).results).toMatchObject([
    { status: "pass", settings: { "env.NCCL_MIN_NCHANNELS": "112" } },
    { status: "error", failure: { category: "stack-mismatch" } },
  ]);
  expect(await me.run([...args, "--runtime", "rocm7.2"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Did you mean "rocm-7.2"'),
  });
});

test.each(["workloads", "metrics", "dtypes", "kernels", "profilers", "profiles", "stacks", "suites", "failures"])(
  "list %s has entries with IDs",
  async (kind) => {
    const { items } = await CATALOGUE[kind]();
    expect(items.length).toBeGreaterThan(1);
    expect(items.filter(({ id }) => typeof id !== "string")).toEqual([]);
  },
);

test("skips among a case's results are listed by workload and dtype", async () => {
  const me = user();
  const skip = { reason: "unsupported-dtype", message: "It has none." };
  const lines = [
    { knowngood: "result", params: { dtype: "fp32" }, check: "pass", samples: { tflops: [1] } },
    ...["fp8", "int4"].map((dtype) => ({ knowngood: "result", params: { dtype }, check: "none", skip })),
    { knowngood: "done" },
  ];
  const suite = me.suite({ stacks: ["host-cpu"], workloads: [{ id: "own", binary: "own.sh" }] });
  const script = `#!/bin/sh\n${lines.map((it) => `echo '${JSON.stringify(it)}'\n`).join("")}`;
  writeFileSync(join(suite, "../own.sh"), script, { mode: 0o755 });
  const { stdout } = await me.run(["run", suite]);
  expect(stdout).toContain("Skipped\n  own (fp8, int4) on host-cpu: It has none.");
});

test("a suite's own workload keeps a name that a later release has come to ship", async () => {
  const me = user();
  const own = (...ids: string[]) =>
    me.suite({ stacks: ["host-cpu"], workloads: ids.map((id) => ({ id, command: "echo mine" })) });
  const { results } = await me.json(["run", own("ollama", "driver")]);
  expect(results.map(({ workload, status }) => `${workload} ${status}`)).toEqual(["ollama pass", "driver pass"]);
  expect((await me.run(["run", own("stream")])).stderr).toContain('another workload is named "stream"');
});

test("so does its own stack, unless the suite also lists the shipped one", async () => {
  const me = user();
  const own = { id: "ollama-rocm", image: "example.org/mine", backend: "cpu" };
  const plan = (...stacks: unknown[]) => ["run", me.suite({ stacks, workloads: ["stream"] }), "--dry-run"];
  expect((await me.json(plan(own))).cases).toMatchObject([{ stack: "ollama-rocm", workload: "stream" }]);
  expect((await me.run(plan(own, "ollama-rocm"))).stderr).toContain("two stacks are named");
});
