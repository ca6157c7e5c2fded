import { chmodSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { user, writeFiles } from "../support/cli.ts";
import { requireProgram } from "../support/require.ts";
import { eventually, isRunning } from "../support/wait.ts";

test("it measures the CPU, serves the result, and ends on Ctrl-C", async (context) => {
  requireProgram(context, "c++");
  const running = user({ ROCR_VISIBLE_DEVICES: "", CUDA_VISIBLE_DEVICES: "" }).run(["quickstart", "--port", "0"], {
    detached: true,
  });
  let shown = "";
  running.stdout.on("data", (chunk) => {
    shown += chunk;
  });
  const url = await eventually(() => shown.match(/Your results: (\S+)/)[1]);
  expect(shown).toMatch(/host-cpu +stream +op=triad +pass +[\d.,]+ GB\/s/);
  expect(shown).toMatch(/Skipped[\s\S]*debian-cpu: .*--engine auto/);
  expect(await (await fetch(url)).text()).toContain(shown.match(/op=triad +pass +(\S+ GB\/s)/)[1]);
  // As a terminal does it: to the whole group.
  process.kill(-running.pid, "SIGINT");
  expect((await running).exitCode).toBe(0);
  await expect(fetch(url)).rejects.toThrow();
});

test("without a compiler it says how to get one", async () => {
  const { results, url } = await user({ CXX: "/no/such/compiler", HIPCC: "/none", NVCC: "/none" }).json([
    "quickstart",
    "--once",
    "--port",
    "0",
  ]);
  expect(results[0]).toMatchObject({ stack: "host-cpu", status: "skip", note: expect.stringContaining("g++") });
  await expect(fetch(url)).rejects.toThrow();
});

test("Ctrl-C during a case leaves nothing running", async () => {
  const me = user();
  writeFiles(me.folder, { "slow-c++": `#!/bin/sh\necho $$ > ${me.folder}/pid\nexec sleep 600\n` });
  chmodSync(join(me.folder, "slow-c++"), 0o755);
  const running = me.run(["quickstart", "--port", "0"], { detached: true, env: { CXX: join(me.folder, "slow-c++") } });
  const pid = await eventually(() => Number(readFileSync(join(me.folder, "pid"), "utf8").match(/^\d+\n/)[0]));
  process.kill(-running.pid, "SIGINT");
  expect(await running).toMatchObject({ exitCode: 130, stderr: expect.stringMatching(/knowngood: Interrupted.$/) });
  await eventually(() => expect(isRunning(pid)).toBe(false));
});

test("a taken port is named", async () => {
  const server = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  const { port } = await eventually(() => ({ port: server.address().port }));
  const { exitCode, stderr } = await user().run(["quickstart", "--once", "--port", String(port)]);
  expect([exitCode, stderr]).toEqual([
    1,
    `knowngood: Port ${port} is in use. Choose another with --port, or any free one with --port 0.`,
  ]);
});
