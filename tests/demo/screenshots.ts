// `deno task screenshots`: remakes the README's pictures from the demo.

import { fileURLToPath } from "node:url";
import { DESK, PHONE, TestBrowser } from "../support/browser.ts";
import { startDemo } from "./demo.ts";

/** Debian's default font looks like no desk or phone, so Inter stands in where it is installed. */
const FONTS = `<fontconfig>${
  ["system-ui", "sans-serif", "sans"].map((name) =>
    `<match><test name="family" ignore-blanks="true"><string>${name}</string></test>` +
    `<edit name="family" mode="prepend" binding="strong"><string>Inter</string></edit></match>`
  ).join("")
}</fontconfig>`;

export function preferInter(home: string): void {
  Deno.mkdirSync(`${home}/.config/fontconfig`, { recursive: true });
  Deno.writeTextFileSync(`${home}/.config/fontconfig/fonts.conf`, FONTS);
}

if (import.meta.main) {
  await using demo = await startDemo();
  const { daemon, tasks } = demo;
  preferInter(daemon.sandbox.home);
  await daemon.untilWorktree(tasks.coupons!.worktree.id, ({ conflicts }) => conflicts.length > 0);
  // One card is enough to leave room for the worktrees.
  const { id, dialog } = await daemon.untilSession(tasks["store-orders"]!.sessionId, ({ dialog }) => dialog);
  await daemon.api.post(`/sessions/${id}/answer`, { dialogId: dialog!.id, answers: { [dialog!.title]: ["SQLite"] } });
  await daemon.untilSession(id, ({ unread }) => unread);
  for (const branch of ["store-orders", "proofread"]) {
    await daemon.api.post(`/sessions/${tasks[branch]!.sessionId}/read`);
  }

  const shots = [
    { name: "desk", path: "/", options: { ...DESK, colorScheme: "light" } },
    {
      name: "phone",
      path: `/sessions/${tasks["fix-cart-total"]!.sessionId}`,
      options: { ...PHONE, colorScheme: "dark" },
    },
  ] as const;
  for (const { name, path, options } of shots) {
    await using browser = await TestBrowser.open(daemon, {
      ...options,
      deviceScaleFactor: 1.5,
      reducedMotion: "reduce",
    });
    const page = await browser.visit(path);
    await page.locator("article button[aria-disabled=false]").first().waitFor();
    await page.screenshot({ path: fileURLToPath(new URL(`../../docs/images/${name}.png`, import.meta.url)) });
  }
}
