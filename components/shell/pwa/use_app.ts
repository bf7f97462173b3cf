// What makes a page an installed app: the service worker, its notifications, and keeping up with releases.

import { computed } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Live } from "../../client/live.ts";
import { reloadIfOutdated } from "./release.ts";

export function useApp(live: Live): void {
  useEffect(() => {
    let wasDown = false;
    return live.client.linkChanged.on((connected) => {
      if (connected && wasDown) reloadIfOutdated();
      wasDown = !connected;
    });
  }, []);
  // Plain HTTP has no workers, and a private window may refuse one. Settings explains that; the rest works without.
  useEffect(() => void startWorker(live).catch(() => {}), []);
}

async function startWorker(live: Live): Promise<void> {
  await navigator.serviceWorker.register("/sw.js");
  const registration = await navigator.serviceWorker.ready;
  if (Notification.permission !== "granted") return;
  const [{ keepOnly }, { syncSubscription }] = await Promise.all([
    import("./notifications.ts"),
    import("./subscription.ts"),
  ]);
  const keys = computed(() => live.attention.value.map(({ id }) => id).join());
  // A page that has lost its link knows less than the notifications do.
  keys.subscribe((joined) => void (live.offline.peek() || keepOnly(registration, joined.split(","))));
  await syncSubscription(live.api, registration);
}
