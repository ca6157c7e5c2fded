import { readFileSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, type TestContext, test } from "vitest";
import { bundleOf, fail, pass } from "../support/bundles.ts";
import { ROOT } from "../support/cli.ts";
import { useHub } from "../support/hub.ts";
import { requireProgram } from "../support/require.ts";

const MARKUP = '"><img src=x onerror=alert(1)>';
const hub = useHub();
let browser: Browser | undefined;
let marked: string;
afterAll(() => browser?.close());

beforeAll(async () => {
  const sketches = [
    { kernel: "6.9.12", firmware: "20251111-1" },
    { kernel: "6.18.4", firmware: "20251125-1", mes: "0x83", results: [fail()] },
    { kernel: "6.18.4", firmware: "20251111-1", results: [fail(), pass({ settings: { "env.HSA_ENABLE_SDMA": "0" } })] },
  ];
  for (const [index, sketch] of sketches.entries())
    await hub.post((await bundleOf({ gpu: "radeon-8050s", run: `run-${index}`, ...sketch })).envelope);
  await hub.post(readFileSync(join(ROOT, "tests/fixtures/v1/h100.bundle.json")));
  const results = [
    pass({ params: { op: MARKUP }, settings: { "env.A": MARKUP } }),
    pass({ backend: "cpu", devices: [] }),
  ];
  const setup = { cpu: { model: MARKUP, threads: 1, memoryGib: 1 }, bootParameters: { iommu: MARKUP } };
  marked = (
    await (await hub.post((await bundleOf({ by: "b", gpu: "radeon-rx-9070-xt", setup, results })).envelope)).json()
  ).id;
});

async function open(context: TestContext, path: string, options: object = {}) {
  browser ??= await chromium.launch({
    executablePath: requireProgram(context, "chromium"),
    args: ["--disable-background-networking"],
  });
  const page = await browser.newPage(options);
  await page.goto(hub.url + path);
  return page;
}

test("without script, the home page leads to the H100's matrix and on to its bundle", async (context) => {
  const page = await open(context, "/", { javaScriptEnabled: false });
  await page.getByRole("link", { name: /^NVIDIA H100/ }).click();
  expect(await page.getByRole("row", { name: /^6\.18\.44-custom/ }).innerText()).toMatch(
    /works stream on host-cuda 13\.0[\s\S]*measured.*unconfirmed/,
  );
  await page.getByRole("link", { name: "2026-12-25 04:12 UTC" }).click();
  expect(await page.getByRole("row", { name: /GPU 0.*op=triad/ }).innerText()).toContain("3,114 GB/s");
});

test("the matrix has kernels down and firmware across, the newest first", async (context) => {
  const page = await open(context, "/gpus/radeon-8050s");
  const rows = await page.locator(".matrix tr").all();
  expect(await Promise.all(rows.map((row) => row.locator("th, td").allInnerTexts()))).toEqual([
    ["Kernel", "Firmware 20251125-1", "Firmware 20251111-1"],
    ["6.18.4", expect.stringContaining("✗ broken"), expect.stringMatching(/needs settings[\s\S]*HSA_ENABLE_SDMA=0/)],
    ["6.9.12", "· untested", expect.stringContaining("✓ works")],
  ]);
});

test("submitted markup shows as text", async (context) => {
  for (const path of ["/", `/bundles/${marked}`, "/gpus/radeon-rx-9070-xt"]) {
    const page = await open(context, path);
    expect([await page.locator("img").count(), await page.locator("main").innerText()], path).toEqual([
      0,
      expect.stringContaining(MARKUP),
    ]);
  }
});

test.for(["light", "dark"])("every page fits 360 px and passes axe in %s", async (colorScheme, context) => {
  const page = await open(context, "/", { colorScheme, viewport: { width: 360, height: 700 } });
  for (const path of ["/", "/gpus/radeon-8050s", `/bundles/${marked}`, "/nowhere"]) {
    await page.goto(hub.url + path);
    expect(await page.evaluate("document.documentElement.scrollWidth"), path).toBe(360);
    expect(
      await page.evaluate(`${axe.source}; axe.run().then(({ violations }) => violations.map(({ id }) => id))`),
      path,
    ).toEqual([]);
  }
});
