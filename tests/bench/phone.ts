// How soon a phone on a slow link can allow a permission, and how long it takes to move between pages.

import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import type { Page } from "playwright-core";
import { PHONE, TestBrowser } from "../support/browser.ts";
import { prepareClaude } from "../support/claude.ts";
import { TestDaemon } from "../support/daemon.ts";
import { Sandbox } from "../support/sandbox.ts";
import { ScriptedModel } from "../support/scripted_model.ts";
import { atMost, type Figure, repeat } from "./report.ts";
import { addRepo, busyRepo } from "./scene.ts";
import { SlowLink } from "./slow_link.ts";

const ALLOW = "//button[normalize-space(text())='Allow' and not(@aria-disabled='true')]";
const DASHBOARD = "//h1[.='Dashboard']";
const SESSION = "//*[@role='tablist']";
const REVIEW = "//*[@aria-label='Worktree actions']/ancestor::main//*[contains(text(), 'file-1.ts')]";
/** As long as it takes to read a card. */
const READING_MS = 3000;

const TARGETS = {
  first: ["First visit, to a usable Allow", 2500, 1500],
  later: ["Later visit, to a usable Allow", 1400, 1000],
  notified: ["From a notification, to a usable Allow", 1400, 1000],
  toSession: ["Dashboard to session, to a usable Allow", 800, 200],
  toDashboard: ["Session to dashboard, to a usable Allow", 800, 200],
  toReview: ["Dashboard to review, to its list of files", 800, 200],
} as const;

export async function benchPhone(rounds: number): Promise<Figure[]> {
  await using sandbox = new Sandbox();
  await using model = new ScriptedModel();
  const shop = busyRepo(sandbox, "shop", 10);
  await prepareClaude(sandbox, model, { trusted: [shop.repo.path] });
  await using daemon = await TestDaemon.start(sandbox);
  await addRepo(daemon, shop);
  const { id } = await daemon.startSession({
    command: "claude",
    cwd: shop.worktrees[1]!.path,
    prompt: "@bash:touch it",
  });
  const { worktreeId } = await daemon.untilSession(id, ({ dialog, worktreeId }) => dialog && worktreeId);
  using link = new SlowLink(daemon.url);

  const days = await repeat(
    rounds,
    () => measureVisits(daemon, link.url, `/sessions/${id}`, `/worktrees/${worktreeId}`),
  );
  return [
    ...Object.entries(TARGETS).map(([key, [name, must, aim]]) => (
      {
        name,
        unit: "ms",
        samples: days.map((day) => day[key as keyof typeof TARGETS]),
        must: atMost(must),
        aim: atMost(aim),
      }
    )),
    { name: "First visit", unit: "scripts and styles", samples: days.map(({ files }) => files), must: atMost(8) },
  ];
}

/** In a new browser profile. */
async function measureVisits(daemon: TestDaemon, baseURL: string, session: string, review: string) {
  const userAgent = "Mozilla/5.0 (Linux; Android 15) Chrome/140.0 Mobile";
  await using browser = await TestBrowser.open(daemon, { ...PHONE, baseURL, userAgent });
  const { page } = browser;
  // A browser that has only just started is still busy with that.
  await delay(READING_MS);
  await (await browser.context.newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: 4 });
  let [files, sockets] = [0, 0];
  page.on("request", (request) => void (files += +["script", "stylesheet"].includes(request.resourceType())));
  page.on("websocket", () => sockets++);

  async function load(path: string): Promise<number> {
    await page.goto(path, { waitUntil: "commit" });
    return await whenShown(page, [ALLOW]);
  }
  async function tap(path: string, ...expected: string[]): Promise<number> {
    const shownAt = whenShown(page, expected);
    const tappedAt = await page.locator(`main a[href="${path}"]`).first().evaluate((link: HTMLElement) => {
      const now = performance.now();
      link.click();
      return now;
    });
    return await shownAt - tappedAt;
  }
  const read = async (step: Promise<number>): Promise<number> => delay(READING_MS, await step);

  const first = await load("/");
  const filesAtFirst = files;
  await delay(READING_MS);
  const toSession = await read(tap(session, SESSION, ALLOW));
  const toDashboard = await read(tap("/", DASHBOARD, ALLOW));
  const toReview = await read(tap(review, REVIEW));
  assert.equal(sockets, 1);
  const later = await read(load("/"));
  return { first, files: filesAtFirst, toSession, toDashboard, toReview, later, notified: await load(session) };
}

/** The page's own clock at the first frame in which every XPath finds something. */
async function whenShown(page: Page, paths: string[]): Promise<number> {
  const shownAt = await page.waitForFunction(
    (paths) => paths.every((path) => document.evaluate(path, document).iterateNext()) && performance.now(),
    paths,
  );
  return await shownAt.jsonValue() as number;
}
