// Notifications in the browser: showing a push, acting on its buttons, and clearing what is no longer news.

import type { PushMessage } from "../../../protocol/push.ts";
import { ApiError } from "../../../protocol/rest.ts";
import type { DaemonApi } from "../../client/api.ts";

/** What a notification keeps for the moment that it is tapped. */
export type NotificationData = PushMessage["notification"]["data"] & { navigate: string };

const LOOK = { icon: "/icons/192.png", badge: "/icons/badge.png" };

/** It always shows one, since Safari ends a subscription whose pushes show nothing. */
export async function showPush(
  api: DaemonApi,
  registration: ServiceWorkerRegistration,
  message: PushMessage,
): Promise<void> {
  const { title, navigate, data, ...options } = message.notification;
  const kept: NotificationData = { ...data, navigate };
  const insistence = { renotify: true, requireInteraction: data.dialogId !== undefined };
  await registration.showNotification(title, { ...LOOK, ...options, ...insistence, data: kept });
  await navigator.setAppBadge?.(message.app_badge).catch(() => {});

  const queue = await api.attention.list().catch(() => undefined);
  if (queue) await keepOnly(registration, [data.key, ...queue.items.map(({ id }) => id)]);
}

/** Answers the dialog that the notification was made for, and no other. */
export async function answerFrom(
  apiOn: (machine?: string) => DaemonApi,
  registration: ServiceWorkerRegistration,
  notification: Notification,
  optionId: string,
): Promise<void> {
  const data: NotificationData = notification.data;
  try {
    await apiOn(data.machine).sessions.answer(data.sessionId ?? "", { dialogId: data.dialogId ?? "", optionId });
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const isLost = error.status === 0 || error.code === "link_lost";
    const title = isLost ? "Your answer may not have arrived" : "Your answer was not taken";
    const body = `${error.message}${isLost ? ". Check your VPN, then tap to answer." : ""}\n${notification.title}`;
    // With no key it stays until it is read, and with a tag of its own it hides no newer dialog.
    const options = { ...LOOK, body, tag: `${notification.tag}/failed`, data: { navigate: data.navigate } };
    await registration.showNotification(title, options);
  }
}

/** Closes every notification about an item of the queue but those with one of `keys`. */
export async function keepOnly(registration: ServiceWorkerRegistration, keys: (string | undefined)[]): Promise<void> {
  for (const notification of await registration.getNotifications()) {
    const { key }: Partial<NotificationData> = notification.data ?? {};
    if (key && !keys.includes(key)) notification.close();
  }
}
