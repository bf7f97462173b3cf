import assert from "node:assert/strict";
import { startDemo } from "../demo/demo.ts";
import { browserTest, DESK, PHONE, TestBrowser } from "../support/browser.ts";
import { TestDaemon } from "../support/daemon.ts";
import { FILES, TestForest } from "../support/forest.ts";
import { ROUTES } from "../support/routes.ts";
import { Sandbox } from "../support/sandbox.ts";

const SCREENS = [
  { ...PHONE, viewport: { width: 320, height: 640 }, colorScheme: "dark", reducedMotion: "reduce" },
  { ...DESK, colorScheme: "light", reducedMotion: "reduce" },
] as const;

/** Each page passes axe, fits its width, logs no error and loads nothing from elsewhere. */
async function checkPages(daemon: TestDaemon, paths: string[]): Promise<void> {
  for (const screen of SCREENS) {
    await using browser = await TestBrowser.open(daemon, screen);
    const origins = new Set<string>();
    browser.context.on("request", (request) => origins.add(new URL(request.url()).origin));
    for (const path of paths) {
      const page = await browser.visit(path);
      await browser.assertAccessible();
      for (const tab of await page.getByRole("tab").all()) {
        await tab.click();
        await browser.assertAccessible();
      }
    }
    assert.deepEqual([...origins], [daemon.url]);
  }
}

browserTest("every page is sound when it is empty", async () => {
  await using sandbox = new Sandbox();
  await using daemon = await TestDaemon.start(sandbox);
  await checkPages(daemon, ["/", "/watch", "/history", "/settings", "/sessions/none"]);
});

browserTest("every page is sound when it is busy, with long names", async () => {
  await using demo = await startDemo();
  const { daemon, tasks } = demo;
  const { sessionId, worktree } = tasks["fix-cart-total"]!;
  await daemon.api.post("/worktrees", { repoId: worktree.repoId, branch: `feature/${"unbroken".repeat(15)}` });
  const { claudeSessionId } = await daemon.untilSession(sessionId, () => true);
  const ids: Record<string, unknown> = {
    sessions: sessionId,
    worktrees: worktree.id,
    repos: worktree.repoId,
    history: claudeSessionId,
  };
  const pages = ROUTES.map(({ pattern }) => pattern).filter((pattern) => !/^\/(api|ws|login)/.test(pattern));
  await checkPages(daemon, pages.map((pattern) => pattern.replace(":id", String(ids[pattern.split("/")[1]!]))));
});

browserTest("every page is sound when its repository is gone, and then when the daemon is", async () => {
  await using forest = await TestForest.open(FILES);
  const { daemon, main } = forest;
  const tree = await forest.create("stranded");
  const { repoId } = await daemon.untilWorktree(tree.id, Boolean);
  await using browser = await TestBrowser.open(daemon, SCREENS[0]);
  await Deno.rename(main.path, `${main.path}.moved`);
  for (const path of ["/", `/repos/${repoId}`, "/settings"]) {
    const page = await browser.visit(path);
    await page.getByText("was moved or deleted").first().waitFor();
    await daemon.stop();
    await page.getByText("Cannot reach the daemon. Reconnecting").waitFor();
    await browser.assertAccessible();
    await daemon.start();
  }
});
