import type { RequestListener } from "node:http";
import { expect, test } from "vitest";
import { bundleOf } from "../support/bundles.ts";
import { user, writeFiles } from "../support/cli.ts";
import { listen } from "../support/listen.ts";
import { makeSysroot } from "../support/sysroot.ts";
import { expectRefusal, impatience } from "./support.ts";

const PAGE = "<!doctype html><title>Sign in to this network\x1b[2J</title>";
const NOT_A_HUB = /did not answer as a hub does \(status \d+\)\. Check the address/;
const DOWN = /did not answer as a hub does \(status 502\)\. It, or a proxy before it, may be down/;
const SILENT = /Cannot reach the hub at .* \(no answer within \d+ s\)\. Check the address/;

/** How each server behaves, what the CLI says of it, and whether a bundle then waits in the outbox. */
const SERVERS: [string, RequestListener, RegExp, boolean][] = [
  ["answers with a page", (_, response) => response.end(PAGE), NOT_A_HUB, false],
  ["answers with an error page", (_, response) => response.writeHead(502).end(PAGE), DOWN, true],
  ["never answers", () => undefined, SILENT, true],
  ["stalls in mid-body", (_, response) => response.write('{"id":"'), SILENT, true],
];

test("a hub that misbehaves is named, and nothing is lost", { timeout: 400_000 }, async () => {
  const { id, envelope } = await bundleOf();
  const sysroot = ["--sysroot", makeSysroot()];
  const commands = [
    ["upload", "bundle.json"],
    ["retract", "a".repeat(64)],
    ["check", "--kernel", "6.19", ...sysroot],
    ["recommend", ...sysroot],
    ["matrix", ...sysroot],
  ];
  // Side by side, since most of the time is spent waiting to try again.
  const check = async ([name, misbehave, words, isKept]: (typeof SERVERS)[number]) => {
    let handle = misbehave;
    const me = user({ KNOWNGOOD_HUB: await listen((request, response) => handle(request, response)) });
    writeFiles(me.folder, { "bundle.json": JSON.stringify(envelope) });
    await me.json(["key"]);
    const env = words === SILENT ? impatience() : {};
    for (const args of commands) {
      const ended = await me.run(args, { env });
      // A question is then answered from what ships with the CLI, and the answer says so.
      const isQuestion = !["upload", "retract"].includes(args[0]);
      expectRefusal({ ...ended, stderr: ended.stderr + ended.stdout }, isQuestion ? 0 : 1, words);
      if (isQuestion) expect(ended.stdout).toContain("that ship with Knowngood");
      expect(ended.stdout + ended.stderr, `${args[0]} where it ${name}`).not.toContain("Sign in");
    }
    // It takes the upload, and fails again when asked what that added.
    const receipt = JSON.stringify({ id, url: "http://localhost/" });
    handle = (request, response) =>
      request.method === "POST" ? response.writeHead(201).end(receipt) : misbehave(request, response);
    const sent = await me.json(["upload", isKept ? "--waiting" : "bundle.json"], { env });
    expect(sent).toMatchObject({ uploads: [{ id }], waiting: [], contributions: [] });
  };
  await Promise.all(SERVERS.map(check));
});
