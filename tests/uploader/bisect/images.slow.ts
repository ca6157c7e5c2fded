// Real bisects over the tags of an image, on real engines.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { range } from "es-toolkit";
import { expect, test } from "vitest";
import { user } from "../../support/cli.ts";
import { BUSYBOX, useEngine } from "../../support/engines.ts";
import { useHub } from "../../support/hub.ts";
import { servePrivateImage } from "../../support/registry.ts";
import { eventually } from "../../support/wait.ts";

const engines = { podman: useEngine("podman"), docker: useEngine("docker") };
const hub = useHub();
const BOX = "localhost/zanzibar/box";

/** Each tag knows its number. */
async function makeTags({ client }, repo: string, numbers: number[]) {
  const container = await client.createContainer({ Image: BUSYBOX, Cmd: ["true"] });
  for (const number of numbers) await container.commit({ repo, tag: `v${number}`, changes: `ENV N=${number}` });
  await container.remove();
}

const suiteOf = (repo: string, command: string, more = {}) => ({
  stacks: [{ image: `${repo}:v30`, backend: "cpu" }],
  workloads: [{ id: "job", command, ...more }],
});

test("a failure is found among 30 tags, past one that is missing and a flaky one, after a kill", {
  timeout: 300_000,
}, async (context) => {
  const engine = await engines.podman(context);
  // The missing tag is looked for in a registry, which refuses this user.
  const repo = `${await servePrivateImage("other:secret")}/zanzibar/box`;
  await makeTags(
    engine,
    repo,
    range(1, 31).filter((number) => number !== 15),
  );
  const me = user({ KNOWNGOOD_ENGINE: engine.socket, KNOWNGOOD_HUB: hub.url });
  // A container keeps nothing between tries, so the flaky tag counts the logs in the home beside the suite.
  const command = `[ $N = 23 ] && [ $(($(ls $KNOWNGOOD_SUITE/home/runs/*/logs | wc -l) % 2)) = 0 ] && exit 0
    [ $N -lt 19 ] && exit 0
    echo "loading /home/zanzibar/model with hf_${"a".repeat(34)}"; echo 'HIP error: invalid device function'; exit 1`;
  const versions = range(1, 31).map((number) => `v${number}`);
  const args = [
    "bisect",
    me.suite(suiteOf(repo, command), "../suite.yaml"),
    "--good",
    "v1",
    "--bad",
    "v30",
    "--versions",
    versions.join(),
  ];

  const killed = me.run(args);
  const countRuns = () =>
    readdirSync(me.home, { recursive: true }).filter((it) => /^runs.[^.]+.run.json/.test(it)).length;
  await eventually(() => expect(countRuns()).toBeGreaterThanOrEqual(2));
  killed.kill("SIGKILL");
  await killed;

  const found = await me.json(["bisect", "--out", "report.md", "--upload"]);
  expect(found).toMatchObject({ lastGood: "v18", firstBad: "v19", between: [] });
  const verdicts = Object.fromEntries(found.steps.map(({ version, verdict }) => [version, verdict]));
  expect(verdicts.v15).toBe("untestable");
  expect(Object.keys(verdicts)).toContain("v23");
  expect(found.steps.length).toBeLessThanOrEqual(2 + 5 + 2);
  expect(found.steps[0].runs.length).toBe(1);
  expect(found.uploads.length).toBe(found.steps.filter(({ verdict }) => ["good", "bad"].includes(verdict)).length);

  const report = readFileSync(join(me.folder, "report.md"), "utf8");
  for (const words of ["**First bad:** v19", "**Last good:** v18", "invalid device function", "knowngood run"])
    expect(report).toContain(words);
  expect(report).not.toMatch(/zanzibar|hf_a|\/tmp/);
});

test("a slowdown is found among the tags that the engine has", { timeout: 300_000 }, async (context) => {
  const engine = await engines.docker(context);
  await makeTags(engine, BOX, range(1, 31));
  const me = user({ KNOWNGOOD_ENGINE: engine.socket });
  const command = "[ $N -lt 8 ] && base=1000 || base=700; echo speed $((base + RANDOM % 20))";
  const suite = me.suite(suiteOf(BOX, command, { metrics: { tokens_per_second: "speed (\\d+)" } }));
  const found = await me.json(["bisect", suite, "--good", "v1", "--bad", "v30", "--slower", "15", "--max-disk", "1G"]);
  expect(found).toMatchObject({ lastGood: "v7", firstBad: "v8", symptom: { metric: "tokens_per_second" } });
  expect(found.steps.length).toBeLessThanOrEqual(2 + 5);
  // They were here before, so they are not the bisect's to remove.
  expect((await engine.client.listImages({ filters: { reference: [BOX] } })).length).toBe(30);
});
