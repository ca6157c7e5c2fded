import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { user, writeFiles } from "../support/cli.ts";
import { BUSYBOX, ENGINES, useEngine } from "../support/engines.ts";
import type { TestEngine } from "../support/start-engine.ts";
import { eventually } from "../support/wait.ts";
import { expectRefusal, impatience, outline } from "./support.ts";

/** Gives the run's ID, once the log whose name starts so says "waiting". */
function untilWaiting(home: string, start: string): Promise<string> {
  return eventually(() => {
    const [run] = readdirSync(join(home, "runs")).filter((name) => !name.startsWith("."));
    const log = readdirSync(join(home, "runs", run, "logs")).find((name) => name.startsWith(start));
    expect(readFileSync(join(home, "runs", run, "logs", log), "utf8")).toContain("waiting");
    return run;
  });
}

/** Sends the engine a signal during the second of three cases, and resumes the run once `revive` is done. */
async function strike(engine: TestEngine, signal: NodeJS.Signals, revive: () => unknown, timeout = 600) {
  const me = user({ KNOWNGOOD_ENGINE: engine.socket });
  // Asked to end, it fails as a broken stack would.
  const command = `trap 'exit 1' TERM; test -e "$KNOWNGOOD_SUITE/go" || { echo "wait"ing; sleep 600 & wait; }`;
  const workloads = ["true", command, "true"].map((command, n) => ({
    id: `case-${n}`,
    command,
    ...(n === 1 && { timeout }),
  }));
  const suite = me.suite({ stacks: [{ image: BUSYBOX, backend: "cpu" }], workloads });
  const running = me.run(["run", suite], { env: impatience(join(me.folder, "struck")) });
  const id = await untilWaiting(me.home, "case-1");
  writeFiles(me.folder, { struck: "" });
  engine.signal(signal);
  // A command that outlasted a stopped engine would keep that from being revived and cleared away.
  const deadline = setTimeout(() => running.kill("SIGKILL"), 80_000);
  const ended = await running;
  clearTimeout(deadline);
  await revive();
  expectRefusal(
    ended,
    1,
    new RegExp(`run --resume ${id}\n.*engine at ${engine.socket} stopped answering.*Start it again`),
  );

  writeFiles(me.folder, { "suites/go": "" });
  expect(outline(await me.json(["run", "--resume"]))).toEqual(["case-0 pass", "case-1 pass", "case-2 pass"]);
  expect(await engine.client.listContainers({ all: true })).toEqual([]);
}

describe.each(ENGINES)("%s", (kind) => {
  const getEngine = useEngine(kind);

  // Podman's service leaves its containers running when it is told to end, and Docker's ends them.
  test("that ends in mid-run condemns no stack", { timeout: 150_000 }, async (context) => {
    const engine = await getEngine(context);
    await strike(engine, kind === "docker" ? "SIGTERM" : "SIGKILL", engine.restart);
  });

  if (kind === "podman")
    test("that hangs is not taken for a case that does", { timeout: 150_000 }, async (context) => {
      const engine = await getEngine(context);
      await strike(engine, "SIGSTOP", () => engine.signal("SIGCONT"), 4);
    });

  if (kind === "docker")
    test("that ends in mid-build leaves no failed build behind", async (context) => {
      const engine = await getEngine(context);
      const me = user({ KNOWNGOOD_ENGINE: engine.socket });
      writeFiles(me.folder, {
        "suites/Dockerfile": `FROM ${BUSYBOX}\nRUN trap 'exit 1' TERM; echo "wait"ing; sleep 600 & wait\n`,
      });
      const stacks = [{ id: "own", dockerfile: "./Dockerfile", backend: "cpu" }];
      const running = me.run(["run", me.suite({ stacks, workloads: [{ id: "case", command: "true" }] })]);
      const id = await untilWaiting(me.home, "image-");
      engine.signal("SIGTERM");
      const ended = await running;
      await engine.restart();
      expectRefusal(ended, 1, /stopped answering/);
      expect(readFileSync(join(me.home, "runs", id, "journal.jsonl"), "utf8")).not.toContain('"finished"');
    });
});
