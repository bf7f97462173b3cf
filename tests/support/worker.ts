// The dashboard's real service worker in Chromium: pushes go in, and notifications come out.

import type { Page } from "playwright-core";
import type { NewSubscription, PushMessage } from "../../protocol/push.ts";
import type { TestBrowser } from "./browser.ts";
import { until } from "./until.ts";

export interface Shown {
  title: string;
  body: string;
  buttons: string[];
}

/** Nothing announces that a notification was closed. */
const everyMoment = {
  on(look: () => void) {
    const timer = setInterval(look, 50);
    return () => clearInterval(timer);
  },
};

export async function untilControlled(page: Page): Promise<void> {
  await page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");
}

/** Chromium would subscribe with Google, so its pages are handed this subscription instead. */
export async function subscribeTo({ context }: TestBrowser, subscription: NewSubscription): Promise<void> {
  await context.addInitScript((json) => {
    if (!("PushManager" in globalThis)) return;
    const made = { toJSON: () => json, unsubscribe: () => Promise.resolve(localStorage.removeItem("subscribed")) };
    Object.assign(PushManager.prototype, {
      subscribe: () => Promise.resolve((localStorage.setItem("subscribed", "yes"), made)),
      getSubscription: () => Promise.resolve(localStorage.getItem("subscribed") && made),
    });
  }, subscription);
}

export class TestWorker {
  constructor(readonly browser: TestBrowser, readonly origin: string) {}

  /** Resolves once its notification shows. */
  async deliver(message: PushMessage): Promise<Shown> {
    const devtools = await this.browser.context.newCDPSession(this.browser.page);
    const registrationId = await new Promise<string>((resolve) => {
      devtools.on(
        "ServiceWorker.workerRegistrationUpdated",
        ({ registrations: [first] }) => first && resolve(first.registrationId),
      );
      devtools.send("ServiceWorker.enable");
    });
    // Listing notifications while one is being shown makes Chromium forget that one.
    await this.#worker.evaluate(`void (globalThis.shown = new Promise((resolve) => {
      const show = ServiceWorkerRegistration.prototype.showNotification.bind(registration);
      registration.showNotification = (...args) => show(...args).then(resolve);
    }))`);
    await devtools.send("ServiceWorker.deliverPushMessage", {
      origin: this.origin,
      registrationId,
      data: JSON.stringify(message),
    });
    await this.#worker.evaluate("shown");
    const { title, body } = message.notification;
    return this.until((shown) => shown.find((each) => each.title === title && each.body === body));
  }

  until<T>(check: (shown: Shown[]) => T) {
    let shown: Shown[] = [];
    return until(() => `${check} among ${JSON.stringify(shown)}`, everyMoment, async () => {
      shown = await this.#worker.evaluate(`registration.getNotifications().then((all) =>
        all.map(({ title, body, actions }) => ({ title, body, buttons: actions.map((action) => action.title) })))`);
      return check(shown);
    });
  }

  /** DevTools cannot tap a notification, so this raises the event. It resolves when the worker is done with it. */
  async tap(title: string, button?: string): Promise<void> {
    await this.#worker.evaluate(`(async ([title, button]) => {
      const notification = (await registration.getNotifications()).find((each) => each.title === title);
      const action = button ? notification.actions.find((each) => each.title === button).action : "";
      const event = new NotificationEvent("notificationclick", { notification, action });
      // Only a real tap may focus a window.
      WindowClient.prototype.focus = () => {};
      await new Promise((resolve) => dispatchEvent(Object.assign(event, { waitUntil: resolve })));
    })(${JSON.stringify([title, button])})`);
  }

  get #worker() {
    return this.browser.context.serviceWorkers().at(-1)!;
  }
}
