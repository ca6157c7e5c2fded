import { describe, expect, test } from "vitest";
import { checkGate, describeViolations, listUnjudged } from "../../../uploader/gate/gate.ts";
import { makePlan, Scope } from "../../../uploader/plan/plan.ts";
import { findSuite } from "../../../uploader/plan/suite.ts";
import { failedWith, skipped } from "../../../uploader/run/outcome.ts";
import { toResults } from "../../../uploader/run/results.ts";
import { user } from "../../support/cli.ts";
import { MI300X, makeSysroot } from "../../support/sysroot.ts";

const mesh = (count: number) =>
  [...Array(count).keys()].map((gpu) => ({
    ...MI300X,
    xgmi: [...Array(count).keys()].filter((other) => other !== gpu),
  }));
const measured = (params: object, metric: string, value: number) => ({
  params,
  samples: { [metric]: [value] },
  check: "pass",
});

/** Made-up measurements of a healthy MI300X node. */
const HEALTHY = {
  stream: () => [measured({ op: "copy", dtype: "fp64", arrayMib: 2048 }, "bandwidth_gbps", 4150)],
  gemm: () => [measured({ dtype: "bf16" }, "tflops", 653.7)],
  transfer: () => [1, 2, 3, 4].map((peer) => measured({ op: "p2p", gpu: 0, peer }, "bandwidth_gbps", 48)),
  collective: ({ gpus }) => [
    measured(
      { op: "all_reduce", bytes: 2 ** 33, ranks: gpus.length, nodes: 1, transport: "p2p" },
      "bus_bandwidth_gbps",
      313.6,
    ),
  ],
};

async function accept(gpus = mesh(8), alter = (_planned, outcome) => outcome, failOn: string[] = []) {
  const plan = await makePlan(await findSuite("acceptance"), Scope.parse({ sysroot: makeSysroot({}, gpus) }));
  const results = plan.cases.flatMap((planned) => {
    const outcome = planned.skip
      ? skipped("no-gpu", "")
      : alter(planned, { status: "pass", measurements: HEALTHY[planned.workload.id](planned) });
    return toResults(planned, outcome, {}, plan);
  });
  const gate = { conditions: [...plan.suite.failOn, ...failOn] };
  const violations = checkGate(gate, { setup: plan.setup, results, complete: true }, plan);
  const said = describeViolations(violations, listUnjudged(gate, plan)).join("\n");
  return { results, said, found: [...new Set(violations.map(({ condition, message }) => `${condition}: ${message}`))] };
}

describe("the acceptance suite", () => {
  test("accepts a healthy node, within 1% of the floor, and gives percent of peak", async () => {
    const { found, results, said } = await accept();
    expect(said).toBe("\nAccepted.");
    expect(found).toEqual([]);
    const percent = (id: string) =>
      results.find(({ workload, status }) => workload === id && status === "pass").percentOfPeak;
    expect(["stream", "gemm", "collective", "transfer"].map(percent)).toEqual([
      { bandwidth_gbps: 77.9 },
      { tflops: 50 },
      { bus_bandwidth_gbps: 70 },
      { bandwidth_gbps: null },
    ]);
  });

  test("names the slow GPU and the slow link", async () => {
    const { found } = await accept(mesh(8), ({ workload, gpus }, outcome) => {
      if (workload.id === "stream" && gpus[0] === 5) outcome.measurements[0].samples.bandwidth_gbps = [4000];
      if (workload.id === "transfer") outcome.measurements[2].samples.bandwidth_gbps = [24];
      return outcome;
    });
    expect(found).toEqual([
      "floor: stream copy fp64 on host-hip, GPU 5: 4,000 GB/s, below the floor of 4,177",
      "outlier: transfer p2p on host-hip, link from GPU 0 to 3: 24 GB/s, against 48 for its peers",
    ]);
  });

  test("rejects a missing GPU, a missing link, a failure and a case that did not run", async () => {
    expect((await accept(mesh(7))).found).toEqual(["missing: 7 GPUs found, and 8 expected."]);
    const cut = mesh(8).map((gpu, index) => ({
      ...gpu,
      xgmi: gpu.xgmi.filter((other) => index * other !== 12 || index + other !== 8),
    }));
    expect((await accept(cut)).found).toEqual([
      "missing: GPU 2 has 6 of 7 xGMI links.",
      "missing: GPU 6 has 6 of 7 xGMI links.",
    ]);
    const { found } = await accept(mesh(8), ({ workload, gpus, phase }, outcome) => {
      if (workload.id !== "gemm" || gpus[0] !== 1) return outcome;
      return phase === "check"
        ? failedWith({ stage: "check", category: "wrong-result", message: "" })
        : skipped("earlier-phase", "");
    });
    expect(found).toEqual([
      expect.stringMatching(/^fail: gemm .*GPU 1: wrong-result/),
      "missing: The required case phase=performance workload=gemm did not run on GPU 1.",
    ]);
  });

  test("on GPUs without floors, judges all else and says so, unless floors are demanded", async () => {
    const mi325x = mesh(8).map((gpu) => ({ ...gpu, device: 0x74a5 }));
    expect(await accept(mi325x)).toMatchObject({
      found: [],
      said: expect.stringMatching(/Accepted, with speeds not judged\n.*GPU 0,1,2,3,4,5,6,7 has no floors/),
    });
    expect((await accept(mi325x, undefined, ["floor"])).found).toEqual(["floor: No GPU here has floors."]);
    const { found } = await accept(mi325x, ({ workload, gpus }, outcome) => {
      if (workload.id === "stream" && gpus[0] === 5) outcome.measurements[0].samples.bandwidth_gbps = [3000];
      return outcome;
    });
    expect(found).toEqual([expect.stringMatching(/^outlier: stream copy .*GPU 5: 3,000/)]);
  });

  test("on GPUs with floors, rejects a run that measured nothing to hold against them", async () => {
    const { found } = await accept(mesh(8), (_planned, outcome) => {
      for (const { params } of outcome.measurements) Object.assign(params, { arrayMib: 64, bytes: 1024 });
      return outcome;
    });
    expect(found).toEqual([expect.stringMatching(/^floor: Nothing that has a floor was measured/)]);
  });

  test("rejects a machine without a GPU, with status 3", async () => {
    const { exitCode, stdout } = await user().run(["run", "acceptance", "--sysroot", makeSysroot({}, [])]);
    expect([exitCode, stdout]).toEqual([3, expect.stringMatching(/Not accepted[\s\S]*No GPU was found/)]);
  });
});

test("no gate passes a run in which every case was skipped", async () => {
  const plan = await makePlan(await findSuite("collectives"), Scope.parse({ sysroot: makeSysroot({}, []) }));
  const results = plan.cases.flatMap((planned) => toResults(planned, skipped("no-gpu", ""), {}, plan));
  expect(checkGate({ conditions: ["fail", "error"] }, { setup: plan.setup, results, complete: true }, plan)).toEqual([
    { condition: "incomplete", message: "Every case was skipped." },
  ]);
});

test("a baseline gates on what broke or slowed, and a mistake in --fail-on costs no run", async () => {
  const me = user();
  const suite = me.suite({
    stacks: ["host-cpu"],
    workloads: [{ id: "rate", command: 'echo $RATE; test -n "$RATE"', metrics: { tflops: "(\\d+)" } }],
  });
  const { id } = await me.json(["run", suite], { env: { RATE: "100" } });
  const against = async (RATE: string) => {
    const { exitCode, stdout } = await me.run(["run", suite, "--fail-on", `baseline=${id}`, "--json"], {
      env: { RATE },
    });
    return [exitCode, ...JSON.parse(stdout).violations.map(({ message }) => message)];
  };
  expect(await against("95")).toEqual([0]);
  expect(await against("80")).toEqual([3, `rate on host-cpu: 80 TFLOPS, against 100 in ${id}`]);
  expect(await against("")).toEqual([3, expect.stringContaining("now fails")]);
  expect(await me.run(["run", suite, "--fail-on", "flor"])).toMatchObject({
    exitCode: 2,
    stdout: "",
    stderr: expect.stringContaining('Did you mean "floor"'),
  });
});
