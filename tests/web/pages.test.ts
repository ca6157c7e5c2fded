import { expect, test } from "vitest";
import { costOf } from "../support/hub.ts";
import { expectAccessible, useBrowser } from "./browser.ts";
import { GPU, MARKED_GPU, MARKUP, useSite } from "./site.ts";

const site = useSite();
const open = useBrowser(site.hub);
const get = (path: string) => fetch(site.hub.url + path, { redirect: "manual" });
const textOf = async (path: string) => (await (await get(path)).text()).replace(/<[^>]+>/g, " ").replace(/\s+/g, " ");
const FIX = "Install linux-firmware 20260110 or later";

test.for([false, true])(
  "the home page leads to a fix for a failing stack, with script %s",
  async (hasScript, context) => {
    const page = await open(context, "/", { javaScriptEnabled: hasScript });
    await page.getByRole("link", { name: /^Radeon 8050S gfx/ }).click();
    await page.getByLabel("Kernel", { exact: true }).fill("6.18");
    await page.getByLabel("Workload").selectOption("stream");
    if (!hasScript) await page.getByRole("button", { name: "Apply" }).click();
    await page.waitForURL(/workload=stream.*kernel=6\.18/);
    expect(await page.locator(".matrix tbody th").allInnerTexts()).toEqual(["6.18.4"]);
    expect(await page.getByRole("link", { name: "CSV" }).getAttribute("href")).toContain("workload=stream");
    await page.getByRole("link", { name: /^broken/ }).click();
    await page.getByRole("link", { name: "Fix memory-access-fault" }).click();
    expect(await page.locator(":target").innerText()).toContain("Unset HSA_OVERRIDE_GFX_VERSION");
    expect(await page.locator("main").innerText()).toContain(FIX);
  },
);

test("the keyboard alone leads from a search to a fix", async (context) => {
  const page = await open(context, "/");
  const tabTo = async (selector: string) => {
    for (let presses = 0; presses < 40; presses += 1) {
      await page.keyboard.press("Tab");
      if (await page.evaluate(`document.activeElement.matches('${selector}')`)) return;
    }
    throw new Error(`Tab never reaches ${selector}`);
  };
  await tabTo("#q");
  await page.keyboard.type("8050s\n");
  await page.waitForURL(`**${GPU}`);
  await tabTo(".all-broken a");
  await page.keyboard.press("Enter");
  await page.waitForURL("**/cells/**");
  await tabTo('[href^="#fix"]');
  await page.keyboard.press("Enter");
  expect(await page.locator(":target").innerText()).toContain("Unset HSA_OVERRIDE_GFX_VERSION");
});

test("the matrix has the newest first, and a range opens into its tested kernels", async (context) => {
  const page = await open(context, GPU);
  const rows = await page.locator(".matrix tr").all();
  expect(await Promise.all(rows.map((row) => row.locator("th, td").allInnerTexts()))).toEqual([
    ["Kernel", "Firmware\n20251125-1", "Firmware\n20251111-1"],
    [
      "6.18.4",
      expect.stringMatching(/✗ broken.*measured · unconfirmed.*⚠/s),
      expect.stringContaining("needs settings"),
    ],
    ["6.9.10\nto 6.9.14\nonly the 3 tested", "· untested", expect.stringContaining("✓ works")],
  ]);
  await page.locator(".all-works a").click();
  await page.waitForURL(/fold=off/);
  expect(await page.locator(".matrix tbody th").allInnerTexts()).toEqual(["6.9.14", "6.9.12", "6.9.10"]);
  await expectAccessible(page);
});

test.for([
  [GPU, "Recommended setup Stack rocm-7.2 7.2.0 Kernel 6.9.14 Firmware 20251111-1"],
  [`${GPU}?stack=vulkan-radv&utm_source=x&since=`, "No verdict matches"],
  [`${GPU}/cells/6.18.4/20251111-1`, "Passes with env.HSA_ENABLE_SDMA=0"],
  [`${GPU}/check?fromKernel=6.18.4&fromFirmware=20251111&firmware=20251125`, "Something is known to break"],
  [`${GPU}/check?fromKernel=6.18.4&fromFirmware=20251111&firmware=20251125`, FIX],
  ["/gpus/instinct-mi300x/check?kernel=5.4.1", "This hub cannot tell"],
  [`${GPU}/changes?axis=firmware`, "Last good Firmware 20251111-1 needs settings First bad Firmware 20251125-1"],
  [`${GPU}/performance?kernel=6.9`, "150 GB/s 125 to 175 2 submitters"],
  ["/gpus/instinct-mi300x/performance", "1 MiB 64 GB/s"],
  ["/search?q=voodoo", "No GPU that this hub knows matches"],
  [`${GPU}?kernel=..`, "“..” cannot be used. Kernel: expected a version"],
  [`${GPU}/cells/1.2/3`, "no matching result"],
])("%s says: %s", async ([path, words]) => {
  expect(await textOf(path)).toContain(words);
});

test("a bundle's page says where it stands", async () => {
  const path = site.paths.find((it) => it.startsWith("/bundles/")) ?? "";
  expect(await textOf(path)).toContain("67% of the median of 2 like machines");
});

test("a bundle's page leads with the GPU that it is named after", async () => {
  const path = (await (await get("/")).text()).match(/href="(\/bundles\/\w+)"[^>]*>[^<]*<\/a><\/td><td>NVIDIA/)?.[1];
  expect(await textOf(path ?? "")).toMatch(/HBM3 matrix.*Xeon matrix/);
});

test("a card with nothing to recommend says so", async () => {
  expect(await textOf("/")).toContain("Radeon RX 9070 XT gfx1201 · 1 setup No recommendation");
});

test("a comparison names the hardware behind each number, so a CPU's is not taken for a GPU's", async () => {
  const text = await textOf(site.paths.find((it) => it.startsWith("/compare")) ?? "");
  expect(text).toMatch(/op=triad ✓ pass 200 GB\/s Radeon 8050S · 7.2.0 ✓ pass 200 GB\/s \S+img /);
});

test.for([
  ["h100", /^\/gpus\/[a-z-]*h100/],
  ["RX9070XT", /^\/gpus\/radeon-rx-9070-xt$/],
  ["6.18.5-200.fc43.x86_64 AMD Radeon 8060S", /^\/gpus\/radeon-8060s\/check\?kernel=6.18.5-200.fc43.x86_64$/],
  ["gfx1151", /^asks$/],
  ["6.18.5", /^asks$/],
  ["RX 7900 XT", /^\/gpus\/radeon-rx-7900-xt$/],
] as const)("a search for %s goes to %s", async ([text, target]) => {
  expect((await get(`/search?q=${encodeURIComponent(text)}`)).headers.get("location") ?? "asks").toMatch(target);
});

test("every page keeps to the budgets, and all that it links to answers", async () => {
  const links = new Set(["/robots.txt"]);
  for (const path of [...site.paths, MARKED_GPU]) {
    const response = await get(path);
    expect([response.status, costOf(response).queries <= 10], path).toEqual([200, true]);
    expect(response.headers.get("content-security-policy")).toMatch(/^default-src 'none'(?!.*(unsafe|http|\*))/);
    for (const [, href] of (await response.text()).matchAll(/(?:href|src)="(\/[^"#]*)/g))
      links.add(href.replaceAll("&amp;", "&"));
  }
  const sitemap = await (await get("/sitemap.xml")).text();
  for (const [, url] of sitemap.matchAll(/<loc>([^<]+)/g)) links.add(new URL(url).pathname);
  expect(links).toContain("/gpus/instinct-mi300x/gaps");
  for (const href of links) {
    const response = await get(href);
    expect(response.status, `${href} ${(await response.text()).slice(0, 200)}`).toBe(200);
  }
});

test("submitted markup shows as text, and never enters a command", async (context) => {
  const cpu = (await site.hub.all("/gpus")).find(({ kind }) => kind === "cpu").id;
  const page = await open(context, "/");
  for (const path of [
    ...["/", `/search?q=${encodeURIComponent(MARKUP)}`, `/gpus/${cpu}`, `/bundles/${site.marked}`],
    ...[`${MARKED_GPU}/cells/6.18.9%2B/20260110-1.fc43`, `${MARKED_GPU}/performance`],
    ...[`${MARKED_GPU}/check?kernel=6.18.9`, `/compare?a=${site.marked}&b=${site.marked}`],
  ]) {
    await page.goto(site.hub.url + path);
    expect(await page.locator("main").innerText(), path).toContain(MARKUP);
    expect(await page.locator("img, pre:has-text('onerror')").count(), path).toBe(0);
  }
});
