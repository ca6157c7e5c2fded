// What an operator keeps. tests/worker/stored-data.test.ts opens the frozen data folder that the export was made from.
import { lstatSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { checkDataFolder } from "../../uploader/hub/data-folder.ts";
import { listMigrations } from "../../uploader/hub/migrate.ts";
import { findOutputFile } from "../../uploader/state/output-file.ts";
import { ROOT, scratch, user, writeFiles } from "../support/cli.ts";
import { OPERATED, useHub } from "../support/hub.ts";
import { contentsOf, FIXTURES, refusal } from "./files.ts";

const FROZEN = join(FIXTURES, "hub.ndjson");
const MIGRATIONS = listMigrations(join(ROOT, "worker/migrations"));

/** Cursors are a hub's own. */
function entriesOf(path: string): object[] {
  const lines = readFileSync(path, "utf8").trim().split("\n");
  return lines.map((line) => ({ ...JSON.parse(line), cursor: undefined }));
}

describe("a new hub", () => {
  const hub = useHub(OPERATED, ["--no-published"]);
  const admin = (...args: string[]) => ["admin", ...args, "--hub", hub.url];

  test("loads no line of a newer or a compressed export", async () => {
    const me = user(OPERATED);
    writeFiles(me.folder, {
      "new.ndjson": `${readFileSync(FROZEN, "utf8")}{"format":2,"type":"unheard-of"}\n`,
      "hub.gz": gzipSync(readFileSync(FROZEN)),
    });
    const before = contentsOf(me.folder);
    expect(await me.run(admin("load", "new.ndjson"))).toMatchObject(refusal(2, /export of format 2. Upgrade/));
    expect(await me.run(admin("load", "hub.gz"))).toMatchObject(refusal(2, /gunzip/));
    expect(contentsOf(me.folder)).toEqual(before);
    expect(await hub.all("/bundles")).toEqual([]);
  });

  test("is restored from an export of the first release, and exports the same, through a link", async () => {
    const me = user(OPERATED);
    expect(await me.json(admin("load", FROZEN))).toEqual({ entries: 6, changed: 6 });
    expect(await hub.all("/matrix")).toMatchObject([
      { gpu: "radeon-8060s", verdicts: [{ verdict: "works", trusted: true }] },
      { gpu: "nvidia-h100-sxm", verdicts: [{ stack: "host-cuda", verdict: "works" }] },
      { gpu: "cpu-intel-xeon" },
    ]);
    writeFiles(me.folder, { "backup.ndjson": "" });
    symlinkSync("backup.ndjson", join(me.folder, "link"));
    await me.json(admin("export", "link"));
    expect(lstatSync(join(me.folder, "link")).isSymbolicLink()).toBe(true);
    expect(entriesOf(join(me.folder, "backup.ndjson"))).toEqual(entriesOf(FROZEN));
  });

  test("stamps its folder with its version", () => {
    const stamp = JSON.parse(readFileSync(join(hub.data, "hub.json"), "utf8"));
    expect(stamp).toEqual({ format: 1, migration: MIGRATIONS.at(-1) });
  });
});

test("the stamp of the first release is accepted", () => {
  expect(() => checkDataFolder(FIXTURES, MIGRATIONS)).not.toThrow();
});

test.each([
  ['{"format":2}', /newer Knowngood \(format 2\). Upgrade/],
  ['{"format":1,"migration":"9999_later.sql"}', /newer Knowngood \(migration 9999_later.sql\). Upgrade/],
  ['{"form', /hub.json is damaged. Delete it/],
])("a data folder stamped %s is not opened", async (stamp, message) => {
  const data = writeFiles(scratch(), { "hub.json": stamp });
  await execa("tar", ["-xzf", join(FIXTURES, "hub-data.tar.gz"), "-C", data]);
  const before = contentsOf(data);
  expect(await user().run(["serve", "--port", "0", "--data", data])).toMatchObject(refusal(1, message));
  expect(contentsOf(data)).toEqual(before);
});

test("only a file is ever replaced by a backup", async () => {
  const folder = scratch();
  await execa("mkfifo", [join(folder, "pipe")]);
  expect(() => findOutputFile(join(folder, "pipe"))).toThrow("a device or a pipe");
  expect(() => findOutputFile(folder)).toThrow("a folder");
  expect(() => findOutputFile(join(folder, "no/file"))).toThrow("there is no folder");
});
