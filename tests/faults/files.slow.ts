import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, type TestContext, test } from "vitest";
import { CLI, DIST, user, writeFiles } from "../support/cli.ts";
import { listen } from "../support/listen.ts";
import { lacking } from "../support/require.ts";
import { expectRefusal, outline } from "./support.ts";

const workloads = ["one", "two", "three"].map((id) => ({ id, command: `echo ${id} >> "$KNOWNGOOD_SUITE/executed"` }));
const ALL = ["one pass", "two pass", "three pass"];

async function withRun() {
  const me = user();
  const suite = me.suite({ stacks: ["host-cpu"], workloads });
  const { folder, id } = await me.json(["run", suite]);
  return { me, suite, folder, id };
}

const edit = (path: string, change: (bytes: Buffer) => Buffer | string) =>
  writeFileSync(path, change(readFileSync(path)));

const DAMAGES: Record<string, (path: string) => void> = {
  truncated: (path) => edit(path, (bytes) => bytes.subarray(0, bytes.length * 0.7)),
  emptied: (path) => edit(path, () => ""),
  garbled: (path) => edit(path, (bytes) => bytes.fill(Buffer.from([0, 0xff, 0x1b, 0x22]), 2, 22)),
  missing: (path) => rmSync(path),
};

describe("a damaged run folder", () => {
  /** What --resume and bundle each say, or null where they do their job. */
  function expected(file: string, damage: string): [resume: RegExp | null, bundle: RegExp | null] {
    if (file === "run.json") return Array(2).fill(/run\.json is damaged or missing\. Restore it/);
    if (["suite.yaml", "scope.json"].includes(file)) return [new RegExp(`${file} is damaged.*Restore it`), null];
    if (file !== "journal.jsonl" || damage === "truncated") return [null, null];
    if (damage === "emptied") return [null, /has no results\. Go on with/];
    return Array(2).fill(
      damage === "missing" ? /jsonl is missing.*Restore it/ : /jsonl:1 is damaged\. Delete that line/,
    );
  }

  test("is named and left as it is, or is made whole again", { timeout: 400_000 }, async () => {
    const { me, folder, id } = await withRun();
    const files = readdirSync(folder).filter((name) => name !== "logs");
    expect(files.length).toBeGreaterThanOrEqual(5);
    for (const file of files) {
      const check = async ([name, damage]: [string, (path: string) => void]) => {
        const env = { KNOWNGOOD_HOME: join(me.folder, `${file}-${name}`) };
        const copy = join(env.KNOWNGOOD_HOME, "runs", id);
        // An earlier run, which must not be taken for the latest.
        for (const path of [copy, join(copy, "../20200101")]) cpSync(folder, path, { recursive: true });
        // Runs are locked by their IDs.
        edit(join(copy, "run.json"), (bytes) => bytes.toString().replace(id, `${id}-${name}`));
        damage(join(copy, file));
        const contents = () => files.map((it) => existsSync(join(copy, it)) && readFileSync(join(copy, it), "latin1"));
        const [before, [resume, bundle]] = [contents(), expected(file, name)];

        // Only these two are needed to sign a run.
        if (["run.json", "journal.jsonl"].includes(file) || name === "garbled") {
          const bundled = await me.run(["bundle", "--out", env.KNOWNGOOD_HOME], { env });
          expectRefusal(bundled, bundle ? (file === "journal.jsonl" && name === "emptied" ? 2 : 1) : 0, bundle ?? /^/);
        }
        if (!resume) return expect(outline(await me.json(["run", "--resume"], { env }))).toEqual(ALL);
        expectRefusal(await me.run(["run", "--resume"], { env }), 1, resume);
        expect(contents()).toEqual(before);
      };
      await Promise.all(Object.entries(DAMAGES).map(check));
    }
  });

  test("goes on after an editor has deleted a line, and without its logs", async () => {
    const { me, folder } = await withRun();
    edit(join(folder, "journal.jsonl"), (bytes) => {
      const lines = bytes.toString().split("\n");
      return `\uFEFF${lines.slice(0, -2).with(3, "").join("\r\n")}`;
    });
    rmSync(join(folder, "logs"), { recursive: true });
    expect(outline(await me.json(["run", "--resume"])).sort()).toEqual(ALL.toSorted());
    expect(readFileSync(join(me.folder, "suites/executed"), "utf8")).toBe("one\ntwo\nthree\ntwo\n");
  });
});

describe("the key", () => {
  test.each(["truncated", "emptied", "garbled"])("is not replaced when it is %s", async (damage) => {
    const me = user();
    const { path } = await me.json(["key"]);
    DAMAGES[damage](path);
    const before = readFileSync(path);
    expectRefusal(await me.run(["key"]), 1, /key\.json is damaged\. Restore it from a backup/);
    expect(readFileSync(path)).toEqual(before);
  });

  test("is never made in silence, nor to retract with, nor over a link to a drive that is away", async () => {
    const me = user();
    const path = join(me.home, "key.json");
    const retract = ["retract", "a".repeat(64), "--hub", await listen((_, response) => response.end())];
    expectRefusal(await me.run(retract), 1, /key\.json is missing\. Restore it/);
    expect((await me.run(["key"])).stderr).toMatch(/Made a new signing key.*If you had one before/);
    expect((await me.run(["key"])).stderr).toBe("");
    rmSync(path);
    symlinkSync(join(me.folder, "stick/key.json"), path);
    expectRefusal(await me.run(["key"]), 1, /key\.json is missing\. Restore it/);
  });
});

test("with a home that cannot be written, reading and signing work, and the rest says why it does not", async () => {
  const { me, suite } = await withRun();
  const { publicKey } = await me.json(["key"]);
  // The checkout may be closed to other users.
  cpSync(DIST, join(me.folder, "dist"), { recursive: true, filter: (path) => !path.endsWith(".map") });
  mkdirSync(join(me.folder, "out"));
  await execa("chmod", ["-R", "a+rX,a-w", me.folder]);
  chmodSync(join(me.folder, "out"), 0o777);
  const other = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};
  const run = (args: string[], env = {}) =>
    execa(process.execPath, ["dist/knowngood.mjs", ...args], {
      cwd: me.folder,
      env: { ...me.env, ...env },
      reject: false,
      ...other,
    });
  const busy = await listen((_, response) => response.writeHead(503, { "retry-after": "3600" }).end());
  const denied = /EACCES.*\n.*permissions\. KNOWNGOOD_HOME moves/;
  try {
    const [key, report, bundle, anew, resumed, fresh, upload] = await Promise.all([
      ...[["key", "--json"], ["report"], ["bundle", "--out", "out"], ["run", suite], ["run", "--resume"]].map((args) =>
        run(args),
      ),
      run(["key"], { KNOWNGOOD_HOME: join(me.home, "new") }),
      run(["upload", "--hub", busy]),
    ]);
    expect([JSON.parse(key.stdout).publicKey, report.exitCode, bundle.exitCode]).toEqual([publicKey, 0, 0]);
    for (const ended of [anew, resumed, fresh]) expectRefusal(ended, 1, denied);
    expectRefusal(upload, 1, /status 503.*\nNothing waits.*EACCES.*Repeat this one later/);
  } finally {
    await execa("chmod", ["-R", "u+w", me.folder]);
  }
});

describe("a full disk", () => {
  async function onSmallDisk(context: TestContext, path: string, work: (fill: () => () => void) => Promise<void>) {
    mkdirSync(path);
    if ((await execa("mount", ["-t", "tmpfs", "-o", "size=256k", "tmpfs", path], { reject: false })).failed)
      lacking(context, "the right to mount a tmpfs");
    const fill = () => {
      expect(() => writeFiles(path, { filler: Buffer.alloc(2 ** 20, 1) })).toThrow("ENOSPC");
      return () => rmSync(join(path, "filler"));
    };
    await work(fill).finally(() => execa("umount", [path]));
  }
  const full = (file: string) => new RegExp(`ENOSPC.*${file}.*\nThe disk is full\\. Free some space`);

  test("leaves no half of a run, key or bundle, and no earlier file is harmed", async (context) => {
    const me = user();
    const suite = me.suite({ stacks: ["host-cpu"], workloads });
    await onSmallDisk(context, me.home, async (fill) => {
      let free = fill();
      expectRefusal(await me.run(["run", suite]), 1, full("runs/"));
      expectRefusal(await me.run(["key"]), 1, full("key.json"));
      expect(readdirSync(me.home, { recursive: true }).sort()).toEqual(["filler", "runs"]);
      free();
      await me.json(["run", suite]);
      const [{ path }] = (await me.json(["bundle", "--out", me.home])).bundles;
      free = fill();
      expectRefusal(await me.run(["bundle", "--out", me.home]), 1, full("bundle.json"));
      expect((await me.json(["verify", path])).valid).toBe(true);
    });
  });

  test("in the middle of a result keeps the others, and --resume goes on", async (context) => {
    const me = user();
    const line = '{"knowngood":"result","params":{"n":%s},"check":"none"}\\n';
    // Its log fits, and its line of the journal does not.
    const big = { id: "big", command: `printf '${line}' $(seq 600); echo '{"knowngood":"done"}'`, protocol: true };
    const suite = me.suite({ stacks: ["host-cpu"], workloads: [workloads[0], big, workloads[1]] });
    await onSmallDisk(context, me.home, async () => {
      expectRefusal(await me.run(["run", suite]), 1, full("journal.jsonl"));
      await execa("mount", ["-o", "remount,size=20m", me.home]);
      expect(outline(await me.json(["run", "--resume"]))).toEqual([
        "one pass",
        ...Array(600).fill("big pass"),
        "two pass",
      ]);
      expect(readFileSync(join(me.folder, "suites/executed"), "utf8")).toBe("one\ntwo\n");
    });
  });

  test("under the output is an error like any other", async (context) => {
    const me = user();
    const line = ['"$0" "$1" list stacks > "$KNOWNGOOD_HOME/stacks.txt"', process.execPath, CLI];
    await onSmallDisk(context, me.home, async (fill) => {
      fill();
      expectRefusal(await execa("sh", ["-c", ...line], { env: me.env, reject: false }), 1, full(""));
    });
  });
});
