import { chmodSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { execaSync } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { findInterpreter } from "../../../uploader/plan/python.ts";
import { Scope } from "../../../uploader/plan/scope.ts";
import { startAnew } from "../../../uploader/run/suite/start.ts";
import { scratch, user, writeFiles } from "../../support/cli.ts";
import { LACKS_LIBRARY, madeUpTorch, makeVenv } from "../../support/python.ts";
import { makeSysroot } from "../../support/sysroot.ts";

test("a damaged PyTorch is an error with its cause, an absent one is skipped, and neither folder is named in public", async (context) => {
  const broken = makeVenv(
    context,
    madeUpTorch("2.7.1+rocm6.3", "6.3.42131-fa1d09cbd", LACKS_LIBRARY),
    "zanzibar's env",
  );
  const empty = makeVenv(context, {}, "quokka");
  const me = user();
  const flags = ["--python", broken.folder, "--python", join(empty.folder, "bin/python"), "--only", "stream-torch"];
  const { results } = await me.json(["run", ...flags, "--sysroot", makeSysroot()]);
  expect(results).toMatchObject([
    {
      stack: "python",
      status: "error",
      backend: "hip",
      stackVersion: "2.7.1+rocm6.3",
      failure: { category: "missing-shared-library" },
    },
    { stack: "python-2", status: "skip", note: expect.stringContaining("no torch") },
  ]);
  const { bundles } = await me.json(["bundle", "--out", "out"]);
  const payload = atob(JSON.parse(readFileSync(resolve(me.folder, bundles[0].path), "utf8")).payload);
  expect(JSON.parse(payload).results.map(({ stack }) => stack)).toEqual([
    expect.stringMatching(/^pytorch-rocm6\.3-py3\./),
    "custom",
  ]);
  expect(payload).not.toMatch(/zanzibar|quokka|knowngood-test/);
});

test.for([
  [
    "echo 'python3: error while loading shared libraries: libpython3.11.so.1.0: cannot open shared object file' >&2; exit 127",
    "missing-shared-library",
  ],
  ["kill -SEGV $$", "crash"],
])("a Python that does not start is an error, and is not said to lack torch: %s", async ([script, category]) => {
  const folder = writeFiles(scratch(), { "bin/python3": `#!/bin/sh\n${script}\n` });
  chmodSync(join(folder, "bin/python3"), 0o755);
  const args = ["run", "--python", folder, "--only", "stream-torch", "--sysroot", makeSysroot()];
  expect((await user().json(args)).results).toMatchObject([{ status: "error", failure: { category } }]);
});

test("a package with a damaged record does not hide PyTorch", async (context) => {
  const { folder, packages } = makeVenv(context, {
    ...madeUpTorch("2.7.1+rocm6.3", "6.3.42131-fa1d09cbd", LACKS_LIBRARY),
    "old-1.dist-info/METADATA": "",
  });
  writeFileSync(join(packages, "old-1.dist-info/METADATA"), "Name: old\nSummary: caf\xe9\n", "latin1");
  const args = ["run", "--python", folder, "--only", "stream-torch", "--sysroot", makeSysroot()];
  expect((await user().json(args)).results).toMatchObject([{ stackVersion: "2.7.1+rocm6.3" }]);
});

test("python3 is the interpreter that was named, even where another lies beside it", async (context) => {
  vi.stubEnv("KNOWNGOOD_HOME", scratch());
  onTestFinished(() => void vi.unstubAllEnvs());
  const { folder } = makeVenv(context, {}, "it's $here");
  const interpreter = join(folder, "bin/python3.99");
  symlinkSync(execaSync("readlink", ["-f", join(folder, "bin/python3")]).stdout, interpreter);
  rmSync(join(folder, "bin/python3"));
  symlinkSync("/bin/false", join(folder, "bin/python3"));
  const { plan } = await startAnew(undefined, Scope.parse({ python: [interpreter], backend: "cpu" }));
  const { env } = plan.cases[0].stack;
  expect(execaSync("sh", ["-c", "python3 -c 'import sys; print(sys.prefix)'"], { env }).stdout).toBe(folder);
  await expect(startAnew("smoke", Scope.parse({ python: [interpreter] }))).rejects.toThrow("Leave out the suite");
});

test("a path that is no working Python is refused with the reason", () => {
  const root = writeFiles(scratch(), { "train.py": "", "locked/python3": "", "stale/bin/activate": "" });
  symlinkSync("/nowhere/python3.11", join(root, "stale/bin/python3"));
  const reasons = {
    "": "has no bin/python3",
    absent: "no such file or folder",
    "train.py/python": "no such file or folder",
    "train.py": "not named like a Python",
    locked: "you may not run",
    stale: "a link to /nowhere/python3.11",
  };
  for (const [name, reason] of Object.entries(reasons)) expect(() => findInterpreter(join(root, name))).toThrow(reason);
});
