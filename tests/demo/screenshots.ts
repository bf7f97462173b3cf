// `deno task screenshots`: remakes the pictures of the README and the tour from the demo.

import { fileURLToPath } from "node:url";
import type { Page } from "playwright-core";
import { CHECK_SHOP } from "../../cli/demo/repositories.ts";
import { checkShop } from "../../cli/demo/shop_server.ts";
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

function save(page: Page, name: string): Promise<unknown> {
  return page.screenshot({ path: fileURLToPath(new URL(`../../docs/images/${name}.png`, import.meta.url)) });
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
    await save(page, name);
  }

  await using phone = await TestBrowser.open(daemon, {
    ...PHONE,
    viewport: { width: 390, height: 640 },
    deviceScaleFactor: 1.5,
    reducedMotion: "reduce",
  });
  const { worktree, sessionId } = tasks["fix-cart-total"]!;
  const page = await phone.visit("/");
  const allow = page.locator("article button[aria-disabled=false]").first();
  await allow.waitFor();
  await save(page, "tour-answer");
  await allow.tap();
  await daemon.untilSession(sessionId, ({ outcome }) => outcome);
  await page.getByRole("button", { name: "New task" }).tap();
  await page.keyboard.type("The cart's total counts items instead of adding up their prices. Fix it and commit.");
  await page.getByLabel("Repository").selectOption({ label: "shop" });
  await save(page, "tour-new-task");

  await daemon.api.patch(`/repos/${worktree.repoId}`, { check: CHECK_SHOP });
  await checkShop(daemon.api, [worktree]);
  await phone.visit(`/worktrees/${worktree.id}`);
  await page.getByText(/passed/i).first().waitFor();
  await page.getByText("item.price").first().waitFor();
  await save(page, "tour-review");
  await page.getByRole("button", { name: "Land", exact: true }).tap();
  await page.getByRole("dialog").waitFor();
  await save(page, "tour-land");
  await page.getByRole("dialog").getByRole("button", { name: /^Land/ }).tap();
  await page.getByRole("button", { name: "Undo" }).first().waitFor();
  await save(page, "tour-landed");
}
