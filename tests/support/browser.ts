// Chromium, signed in to a test daemon. A page that logs an error, a CSP violation included, fails its test.

import assert from "node:assert/strict";
import { type AxeResults, axeSource } from "axe-core";
import type { BrowserContext, Page } from "playwright-core";
import { executablePath, openContext, shareChromium } from "./chromium.ts";
import type { TestDaemon } from "./daemon.ts";

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
/** A phone that can install the app and take pushes. */
export const PHONE_WITH_PROFILE = { ...PHONE, ownProfile: true };
export const DESK = { viewport: { width: 1440, height: 900 } };

/** Skipped where there is no Chromium, except in CI, where that is a failure. */
export function browserTest(name: string, fn: (t: Deno.TestContext) => Promise<void>): void {
  shareChromium();
  const ignore = !executablePath && !Deno.env.get("CI");
  Deno.test({ name: ignore ? `${name} (skipped: no Chromium on PATH or in $CHROMIUM)` : name, ignore, fn });
}

/** Chromium reports these for a refusal or a lost link, which the pages handle and the tests cause on purpose. */
const EXPECTED = /^(Failed to load resource|WebSocket connection to)/;

type ContextOptions = Parameters<typeof openContext>[1];

export class TestBrowser implements AsyncDisposable {
  readonly errors: string[] = [];

  private constructor(readonly context: BrowserContext, readonly page: Page) {
    context.on("weberror", (error) => this.errors.push(String(error.error().stack)));
    context.on("console", (message) => {
      if (message.type() === "error" && !EXPECTED.test(message.text())) this.errors.push(message.text());
    });
  }

  /** `page.goto("/history")` is relative to the daemon. */
  static async open(daemon: TestDaemon, options: ContextOptions & { signedIn?: boolean } = DESK): Promise<TestBrowser> {
    const { signedIn = true, ...rest } = options;
    const context = await openContext(daemon.sandbox, { baseURL: daemon.url, ...rest });
    context.setDefaultTimeout(60_000);
    await context.addInitScript(spaceClicks);
    if (signedIn) {
      const response = await daemon.fetch("/api/v1/auth/login", {
        method: "POST",
        headers: { "user-agent": "Chrome on Linux" },
        body: JSON.stringify({ token: daemon.token }),
      });
      await response.body?.cancel();
      const [, name = "", value = ""] = response.headers.get("set-cookie")!.match(/^([^=]+)=([^;]+)/)!;
      await context.addCookies([{ name, value, url: daemon.url, httpOnly: true, sameSite: "Strict" }]);
    }
    return new TestBrowser(context, context.pages()[0] ?? await context.newPage());
  }

  /** Goes there, and waits until the page's islands take input. */
  async visit(path: string): Promise<Page> {
    await this.page.goto(path);
    await this.hydrated();
    return this.page;
  }

  async hydrated(): Promise<void> {
    await this.page.waitForLoadState();
    await this.page.locator("[data-props]").waitFor({ state: "detached" });
  }

  /** axe finds nothing serious, and nothing scrolls sideways. */
  async assertAccessible(): Promise<void> {
    if (!await this.page.evaluate(() => "axe" in globalThis)) await this.page.evaluate(axeSource);
    await this.page.evaluate(stopMotion);
    const { violations } = await this.page.evaluate<AxeResults>(
      "axe.run({ exclude: ['.xterm-rows'] }, { resultTypes: ['violations'] })",
    );
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    assert.deepEqual(serious.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join("\n")}`), []);
    const wide = await this.page.evaluate(() =>
      [document.documentElement, ...document.querySelectorAll("main, main > *, dialog")]
        .filter((box) => box.scrollWidth > box.clientWidth + 1 && box.clientWidth > 1)
        .map((box) => box.outerHTML.slice(0, 200))
    );
    assert.deepEqual(wide, [], "something scrolls sideways");
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.context.close();
    // Printed, since Deno does not show an error of disposal when the test has failed too.
    for (const error of this.errors) console.error(error);
    assert.deepEqual(this.errors, []);
  }
}

/** Runs in the page. Playwright clicks faster than a person, and two clicks at one spot would count as a double click. */
function spaceClicks(): void {
  let clicks = 0;
  addEventListener("click", (event) => {
    if (event.isTrusted) Object.defineProperty(event, "timeStamp", { value: event.timeStamp + 1000 * ++clicks });
  }, true);
}

/** Runs in the page. A colour that is still fading would be judged by its contrast halfway. */
function stopMotion(): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("* { transition: none !important; animation: none !important }");
  document.adoptedStyleSheets = [sheet];
}
