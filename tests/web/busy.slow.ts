import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { costOf, useHub } from "../support/hub.ts";
import { listBusyUploads } from "./busy-gpu.ts";

const hub = useHub({}, ["--quotas", "off"]);

test("the busiest GPU's pages stay small and cheap", { timeout: 240_000 }, async () => {
  for (const sketch of listBusyUploads()) await hub.add(sketch);
  const views = [
    ...["", "?fold=off", "?view=kernel-stack&fold=off", "?view=firmware-stack", "?stack=none", "/failures", "/gaps"],
    ...["/performance", "/performance?workload=gemm", "/changes", "/changes?of=speed", "/check?kernel=6.18"],
  ];
  for (const path of ["/", ...views.map((view) => `/gpus/radeon-8060s${view}`)]) {
    const response = await fetch(hub.url + path);
    const page = await response.text();
    expect(response.status, path).toBe(200);
    expect(gzipSync(page).length, path).toBeLessThan(60_000);
    expect(costOf(response).queries, path).toBeLessThanOrEqual(10);
    expect(costOf(response).read, path).toBeLessThanOrEqual(5000);
    if (path.endsWith("fold=off")) expect(page.match(/<th scope="row">/g)?.length, path).toBeGreaterThanOrEqual(200);
  }
  expect((await (await fetch(`${hub.url}/site.js`)).text()).length).toBeLessThan(30_000);
});
