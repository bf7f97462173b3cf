// This browser's push subscription, and the daemon's copy of it.

import type { DaemonApi } from "../../client/api.ts";

const WANTED = "push.wanted";
const SYNCED = "push.synced";

/** Why push cannot work here. */
export type Obstacle = "insecure" | "notInstalled" | "unsupported" | "denied";

export function findObstacle(): Obstacle | undefined {
  if (!isSecureContext) return "insecure";
  // Only Safari has `standalone`, and on a Mac, which has no touch, it needs no installing.
  const isIosTab = "standalone" in navigator && !navigator.standalone && navigator.maxTouchPoints > 0;
  if (isIosTab) return "notInstalled";
  if (!navigator.serviceWorker || !("PushManager" in globalThis)) return "unsupported";
  if (Notification.permission === "denied") return "denied";
}

/** Always makes a new one, since the old may be what the push service has stopped taking. */
export async function subscribe(api: DaemonApi, { pushManager }: ServiceWorkerRegistration): Promise<void> {
  const { publicKey } = await api.push.key();
  await (await pushManager.getSubscription())?.unsubscribe();
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: publicKey });
  await api.push.subscribe(subscription.toJSON());
}

export async function turnOn(api: DaemonApi): Promise<void> {
  // First of all, since Safari asks only while the tap is fresh.
  const permission = await Notification.requestPermission();
  if (permission === "default") throw new Error("The browser's question went unanswered. Turn on again, and allow it");
  if (permission === "denied") return;
  // Waiting for `ready` alone would hide why a worker is refused, such as an untrusted certificate.
  await navigator.serviceWorker.register("/sw.js");
  await subscribe(api, await navigator.serviceWorker.ready);
  localStorage.setItem(WANTED, "yes");
}

export async function turnOff(api: DaemonApi): Promise<void> {
  await api.push.unsubscribe();
  localStorage.removeItem(WANTED);
  const { pushManager } = await navigator.serviceWorker.ready;
  await (await pushManager.getSubscription())?.unsubscribe();
}

/** iOS changes or drops a subscription without a word, so each launch compares notes with the daemon. */
export async function syncSubscription(api: DaemonApi, registration: ServiceWorkerRegistration): Promise<void> {
  if (!localStorage.getItem(WANTED) || sessionStorage.getItem(SYNCED)) return;
  const { subscribed } = await api.push.settings();
  const subscription = subscribed && await registration.pushManager.getSubscription();
  await (subscription ? api.push.subscribe(subscription.toJSON()) : subscribe(api, registration));
  sessionStorage.setItem(SYNCED, "yes");
}
