// Finding and starting Chromium. The tests of one file share one, each in a context of its own.

import assert from "node:assert/strict";
import { type Browser, type BrowserContext, chromium } from "playwright-core";
import which from "which";
import { Sandbox } from "./sandbox.ts";

export type ContextOptions = NonNullable<Parameters<typeof chromium.launchPersistentContext>[1]>;

function findOnPath(...names: string[]): string | undefined {
  return names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
}

export const executablePath = Deno.env.get("CHROMIUM") ?? findOnPath("chromium", "chromium-browser", "google-chrome");
/** The same engine without the browser around it, so cheaper to start. It has no profiles, push or installed apps. */
const headlessShell = Deno.env.has("CHROMIUM") ? undefined : findOnPath("chromium-headless-shell");

const DISABLED_FEATURES = [
  // Chromium draws parts of each window as web pages, even headless. That is over a second of CPU for each context.
  ...["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "InitialWebUI", "WebUIReloadButton"],
  ...["PreloadTopChromeWebUI", "SpareRendererForSitePerProcess"],
  // Only the last such flag counts, so these repeat Playwright's.
  ...["AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "HttpsUpgrades", "PaintHolding"],
  ...["HttpsFirstBalancedModeAutoEnable", "LensOverlay", "MediaRouter", "OptimizationHints", "AimEnabled"],
  ...["NetworkTimeServiceQuerying", "PreconnectToSearch", "AvoidCorsURLLoaderRestartOnRedirect"],
];
const FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--disable-gpu",
  `--disable-features=${DISABLED_FEATURES}`,
];

const stack = new AsyncDisposableStack();
let isShared = false;
let shared: Promise<Browser> | undefined;

/** From now on contexts share a browser, which closes after this file's last test. */
export function shareChromium(): void {
  if (isShared) return;
  isShared = true;
  Deno.test.afterAll(() => stack.disposeAsync());
}

async function launchShared(): Promise<Browser> {
  const { env } = stack.use(new Sandbox());
  const browser = await chromium.launch({ executablePath: headlessShell ?? executablePath, env, args: FLAGS });
  stack.defer(() => browser.close());
  return browser;
}

/** A shared context is a private window, which has no push and installs no app. `ownProfile` or `args` avoids that. */
export async function openContext(
  sandbox: Sandbox,
  { ownProfile, args, ...options }: ContextOptions & { ownProfile?: boolean },
): Promise<BrowserContext> {
  assert(executablePath, "Chromium is required in CI");
  if (isShared && !ownProfile && !args) return await (await (shared ??= launchShared())).newContext(options);
  const profile = await Deno.makeTempDir({ dir: sandbox.root });
  const launch = { executablePath, env: sandbox.env, args: [...FLAGS, ...args ?? []] };
  return await chromium.launchPersistentContext(profile, { ...launch, ...options });
}
