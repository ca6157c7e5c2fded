// What a user keeps: frozen files of the first release open, and those of a later one are refused and left alone.
import { createHash } from "node:crypto";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { payloadOf, signRaw } from "../support/bundles.ts";
import { user, writeFiles } from "../support/cli.ts";
import { contentsOf, FIXTURES, refusal } from "./files.ts";

const OLD = "20261225-041255-176d46d8";
const NEW = "20271225-041255-176d46d8";
/** Nothing is sent in these tests, so nothing listens there. */
const HUB = "http://127.0.0.1:1";

function userOfFirstRelease() {
  const me = user();
  cpSync(join(FIXTURES, "home"), me.home, { recursive: true });
  return me;
}

test("a newer run is refused, and hides no older one", async () => {
  const me = userOfFirstRelease();
  const newer = writeFiles(join(me.home, "runs", NEW), {
    "run.json": '{"format":2,"laidOut":"anew"}',
    "journal.jsonl": '{"event":"unheard-of"}\n{"half',
  });
  const before = contentsOf(newer);
  const commands = [["report"], ["compare", OLD, NEW], ["bundle", NEW], ["run", "--resume"]];
  for (const ended of await Promise.all(commands.map((args) => me.run(args))))
    expect(ended).toMatchObject(refusal(2, new RegExp(`${NEW} is a run of format 2. Upgrade Knowngood`)));

  expect((await me.json(["list", "runs"])).items).toMatchObject([
    { id: OLD, results: 12, complete: true },
    { id: NEW, newer: true },
  ]);
  expect((await me.json(["report", OLD])).runs).toMatchObject([{ id: OLD, counts: { pass: 10 } }]);
  expect(await me.run(["run", "full", "--resume"])).toMatchObject(refusal(2, /Passed over.*\n.*no run of full/));
  expect(contentsOf(newer)).toEqual(before);
});

test("a newer key signs nothing, and is not replaced", async () => {
  const me = userOfFirstRelease();
  const key = JSON.parse(readFileSync(join(me.home, "key.json"), "utf8"));
  expect((await me.json(["key"])).publicKey).toBe(key.publicKey);
  writeFileSync(join(me.home, "key.json"), JSON.stringify({ ...key, format: 2 }));
  const before = contentsOf(me.folder);
  expect(await me.run(["bundle"])).toMatchObject(refusal(1, /key.json is a key of format 2. Upgrade Knowngood/));
  expect(contentsOf(me.folder)).toEqual(before);
});

test("a newer suite is refused for its version, and starts no run", async () => {
  const me = user();
  const frozen = join(FIXTURES, "suite.yaml");
  expect((await me.json(["run", frozen, "--dry-run"])).cases).not.toEqual([]);
  writeFiles(me.folder, {
    "new.yaml": `${readFileSync(frozen, "utf8").replace(/^version: 1/m, "version: 2")}\nnovelty: 1`,
  });
  const before = contentsOf(me.folder);
  expect(await me.run(["run", "new.yaml"])).toMatchObject(
    refusal(2, /^knowngood: \S+new.yaml:\d+: .*version 1; upgrade/),
  );
  expect(contentsOf(me.folder)).toEqual(before);
});

test("a newer bundle is refused, and goes on waiting for its upload", async () => {
  const me = user();
  expect((await me.json(["verify", join(FIXTURES, "h100.bundle.json")])).payload.format).toBe(1);
  const outbox = join("home/outbox", createHash("sha256").update(HUB).digest("hex").slice(0, 16));
  const file = join(outbox, `${"a".repeat(64)}.bundle.json`);
  writeFiles(me.folder, { [file]: JSON.stringify(await signRaw({ ...payloadOf(), format: 2, results: "anew" })) });
  const before = contentsOf(me.folder);
  for (const args of [
    ["verify", file],
    ["upload", file, "--hub", HUB],
  ])
    expect(await me.run(args)).toMatchObject(refusal(2, /bundle.json: This is format 2; upgrade Knowngood[^\n]*$/));
  expect((await me.run(["upload", "--waiting", "--hub", HUB])).stderr).toMatch(/aaaa still waits.*format 2; upgrade/);
  expect(contentsOf(me.folder)).toEqual(before);
});
