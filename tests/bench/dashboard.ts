// What the dashboard costs to render and to download.

import assert from "node:assert/strict";
import { TestBrowser } from "../support/browser.ts";
import { TestDaemon } from "../support/daemon.ts";
import { Sandbox } from "../support/sandbox.ts";
import { atMost, type Figure } from "./report.ts";
import { addRepo, busyRepo, loadTimes } from "./scene.ts";

export async function benchDashboard(): Promise<Figure[]> {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  for (let n = 0; n < 10; n++) await addRepo(daemon, busyRepo(sandbox, `project-${n}`, 20));
  const [samples, scripts] = [await loadTimes(daemon, "/"), await scriptBytes(daemon)];
  return [
    { name: "Dashboard of 10 × 20 worktrees", unit: "ms", samples, must: atMost(100), aim: atMost(30) },
    { name: "Its JavaScript, gzipped", unit: "kB", samples: [scripts / 1000], must: atMost(60), aim: atMost(35) },
  ];
}

/** Every script that Chromium fetches for the page, as it came over the wire. */
async function scriptBytes(daemon: TestDaemon): Promise<number> {
  await using browser = await TestBrowser.open(daemon);
  // The larger of the two encodings.
  await browser.context.setExtraHTTPHeaders({ "accept-encoding": "gzip" });
  const sizes: Promise<number>[] = [];
  browser.page.on("response", (response) => {
    if (response.request().resourceType() !== "script") return;
    assert.equal(response.headers()["content-encoding"], "gzip", response.url());
    assert.match(response.headers()["cache-control"]!, /immutable/, response.url());
    sizes.push(response.request().sizes().then(({ responseBodySize }) => responseBodySize));
  });
  await (await browser.visit("/")).waitForLoadState("networkidle");
  return (await Promise.all(sizes)).reduce((sum, size) => sum + size);
}
