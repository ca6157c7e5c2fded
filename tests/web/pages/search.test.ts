// The one box, and the pages that a search engine finds.
import { unescape as unescapeHtml } from "es-toolkit";
import { expect, test } from "vitest";
import { knownFailures } from "../../../uploader/profiles/failures.ts";
import { MAX_PASTED_BYTES } from "../../../web/components/search-box.tsx";
import { SAMPLES } from "../../schema/diagnosis/samples.ts";
import { scratch, user, writeFiles } from "../../support/cli.ts";
import { costOf, listLinks, readPage, serve, toText, useHub } from "../../support/hub.ts";
import { dpkgStatus, makeSysroot } from "../../support/sysroot.ts";
import { useBrowser } from "./browser.ts";

const hub = useHub();
const open = useBrowser(hub);
const post = (q: string, more = {}, { url } = hub) =>
  fetch(`${url}/search`, { method: "POST", body: new URLSearchParams({ q, ...more }), redirect: "manual" });
const targetOf = async (text: string) => (await post(text)).headers.get("location");

test.for([
  ["Framework Desktop 8060S", "/gpus/radeon-8060s"],
  ["8060S 6.17.9 -> 6.18.4", "/gpus/radeon-8060s/check?kernel=6.18.4&fromKernel=6.17.9"],
  ["6.17.9→6.18.4 on a 7900 XTX", "/gpus/radeon-rx-7900-xtx/check?kernel=6.18.4&fromKernel=6.17.9"],
  ["upgrade 8060s from 20251111 to 2026-01-10", "/gpus/radeon-8060s/check?firmware=20260110&fromFirmware=20251111"],
  ["7900 xtx 7.1.3 > 7.1.5", "/gpus/radeon-rx-7900-xtx/check?kernel=7.1.5&fromKernel=7.1.3"],
  ["7900 xtx ubuntu 24.04 -> 26.04", "/gpus/radeon-rx-7900-xtx"],
  ["7900xtx ROCm 7.2 => 10.2", "/gpus/radeon-rx-7900-xtx/check?rocm=10.2&fromRocm=7.2"],
  ["8060s 6.17.9-alice -> 6.18.4-200.fc43", "/gpus/radeon-8060s/check?kernel=6.18.4-200.fc43&fromKernel=6.17.9-custom"],
  ["8060s firmware 20251125-alice", "/gpus/radeon-8060s/check?firmware=20251125-custom"],
  ["780m 6.12.57+deb13-amd64", "/gpus/radeon-780m?fromKernel=6.12.57%2Bdeb13-amd64"],
  [
    "Linux alices-7900xt 6.18.5 #1 SMP Mon Jan 5 x86_64 GNU/Linux\r\nRX 6700 XT",
    "/gpus/radeon-rx-6700-xt?fromKernel=6.18.5",
  ],
])("%s leads to %s", async ([text, target]) => {
  expect(await targetOf(text)).toBe(target);
});

test.for(["", " [1002:744c]"])("a line of lspci%s offers that chip's models", async (id) => {
  const line = `03:00.0 VGA compatible controller: Advanced Micro Devices, Inc. [AMD/ATI] Navi 31 [Radeon RX 7900 XT/7900 XTX/7900 GRE/7900M]${id} (rev c8)`;
  const text = toText(await (await post(line)).text());
  expect(text).toContain("Radeon RX 7900 XTX gfx1100");
  expect(text).not.toContain("7800 XT");
});

test("a GPU that is named beside an error gets its own advice", async () => {
  const text = toText(await (await post("My 6700xt says: HIP error: invalid device function")).text());
  expect(text).toMatch(/HSA_OVERRIDE_GFX_VERSION=10.3.0.*This advice is for Radeon RX 6700 XT/);
});

test("uname -a alone asks for the GPU, and keeps the host's name out of every address", async () => {
  const html = await (await post("Linux alices-box 6.18.5-arch1-1 #1 SMP x86_64 GNU/Linux")).text();
  expect(html).toContain('href="/gpus/radeon-780m?fromKernel=6.18.5-arch1-1"');
  expect(html).not.toMatch(/(href|content|action)="[^"]*alices/);
});

test.for([[], ["--format=md"], ["--json"]])(
  "what doctor %s prints leads to where that machine stands",
  async (flags) => {
    const sysroot = makeSysroot({
      ...dpkgStatus({ "firmware-amd-graphics": "20251125-1" }),
      "proc/sys/kernel/osrelease": "6.17.9-arch1-1\n",
    });
    const { stdout } = await user().run(["doctor", "--sysroot", sysroot, ...flags]);
    expect(await targetOf(stdout.replaceAll("\n", "\r\n"))).toBe(
      "/gpus/radeon-8060s?fromKernel=6.17.9-arch1-1&fromFirmware=20251125-1",
    );
  },
);

test("every sample log gets its own kind of failure, and no redirect", async () => {
  for (const { category, signatures } of knownFailures().categories) {
    for (const { id } of signatures.filter(({ strength }) => !["context", "suspect"].includes(strength)).slice(0, 1))
      expect(toText(await (await post(SAMPLES[id])).text()), id).toContain(`shows ${category}:`);
  }
});

test("a log gets the cause and the fixes that the CLI gives", async () => {
  const log =
    "starting\r\n\x1b[31mRuntimeError: HIP error: invalid device function\x1b[0m\r\nAborted (core dumped)\r\n";
  const file = `${writeFiles(scratch(), { log })}/log`;
  const { cause, fixes, lineNumber } = await user().json(["diagnose", file, "--gpu", "6700xt"]);
  const text = toText(await (await post(log, { gpu: "6700xt" })).text()).replaceAll(" ", "");
  expect(fixes[0]).toContain("10.3.0");
  for (const words of [cause, fixes.join(""), `Line ${lineNumber}`]) expect(text).toContain(words.replace(/[` ]/g, ""));
});

test("a log is not stored, cached or logged, and one past the limit is refused", async () => {
  const own = await serve(scratch(), {}, ["--cache-seconds", "60"]);
  const log = "/home/alice/secret: Memory access fault by GPU node-1\n";
  const answers = [
    await post(log, {}, own),
    await post(`${"é\n".repeat(MAX_PASTED_BYTES / 3 - 100)}${log}`, {}, own),
    await post(log.repeat(MAX_PASTED_BYTES / 50), {}, own),
    await fetch(`${own.url}/search`, {
      method: "POST",
      body: log,
      headers: { "content-type": "multipart/form-data; boundary=x" },
    }),
  ];
  expect(answers.map((it) => [it.status, it.headers.get("cache-control"), costOf(it).written])).toEqual(
    [200, 200, 413, 400].map((status) => [status, "no-store", 0]),
  );
  expect(await answers[1].text()).toContain("shows memory-access-fault");
  expect(await answers[2].text()).toContain("knowngood diagnose");
  const { stdout, stderr } = await own.stop();
  expect(stdout + stderr).not.toContain("alice");
});

test("without script, a pasted log shows as text and stays out of the address", async (context) => {
  const page = await open(context, "/", { javaScriptEnabled: false });
  const log = "</textarea><img src=x> hipErrorNoBinaryForGpu\nsecond line";
  await page.locator("#q").fill(log);
  await page.getByRole("button", { name: "Search" }).click();
  expect(await page.locator("h1").innerText()).toBe("Missing gfx code object");
  expect([page.url(), await page.locator("#q").inputValue(), await page.locator("img").count()]).toEqual([
    `${hub.url}/search`,
    log,
    0,
  ]);
});

test("each kind of failure and each advisory has a page, with its messages, that the sitemap names", async () => {
  const sitemap = await (await fetch(`${hub.url}/sitemap.xml`)).text();
  const pages = await listLinks(hub, "/failures", /href="\/(failures|advisories)\//);
  expect(pages).toHaveLength(knownFailures().categories.length + (await hub.all("/advisories")).length);
  for (const path of pages) expect(sitemap).toContain(`${path}</loc>`);
  for (const path of ["/failures", "/failures/missing-gfx-code-object"])
    expect(await readPage(hub, path)).toContain("HIP error: invalid device function");
  expect(await readPage(hub, "/advisories/gfx1151-mes-0x83")).toMatch(
    /needs root and a reboot.*Memory access fault by GPU.*Radeon 8060S/,
  );
  const index = await (await fetch(`${hub.url}/failures`)).text();
  for (const anchor of ["fix-gpu-hang", "gfx1151-mes-0x83", "kinds"]) expect(index).toContain(`id="${anchor}"`);
});

test("an advisory's page gives each of its fixes once", async () => {
  for (const { id, fix } of await hub.all("/advisories")) {
    const html = await (await fetch(`${hub.url}/advisories/${id}`)).text();
    const card = unescapeHtml(html.match(/<article.*<\/article>/s)[0]).toLowerCase();
    for (const sentence of fix.split(/(?<=\.) Or /)) expect(card.split(sentence.toLowerCase()), id).toHaveLength(2);
  }
});

test("a kernel's private suffix is in no link, and the page that it leads to opens", async () => {
  const html = await (await post("Linux box 6.18.5-alice #1 SMP x86_64 GNU/Linux")).text();
  expect(html).not.toMatch(/(href|content|action)="[^"]*alice/);
  const target = await targetOf("8060s 6.18.5-alice 20251125-alice");
  expect(target).toContain("custom");
  expect((await fetch(hub.url + target)).status).toBe(200);
});
