// The service worker: notifications, and a page for when the daemon cannot be reached. It caches nothing private.

import { type DaemonApi, daemonApi } from "../components/client/api.ts";
import { answerFrom, type NotificationData, showPush } from "../components/shell/pwa/notifications.ts";
import { subscribe } from "../components/shell/pwa/subscription.ts";
import type { WorkerScope } from "../components/shell/pwa/worker_scope.ts";
import { machinePrefix } from "../protocol/machines.ts";
import type { PushMessage } from "../protocol/push.ts";
import { Api, type ApiOptions } from "../protocol/rest.ts";

/** The id makes this script differ in every release. `pageScripts` draw the dashboard, a session and a review. */
declare const BUILD: { id: string; pageScripts: string[] };

const OFFLINE_PAGE = "/offline.html";
const OFFLINE_FILES = [OFFLINE_PAGE, "/offline.js", "/styles.css", "/icon.svg"];
/** With the VPN off, a request gets no answer at all. */
const PATIENCE_MS = 10_000;
/** What a proxy says when nothing is behind it. */
const NO_DAEMON = [502, 504];

const worker = globalThis as unknown as WorkerScope;
const api = apiOn();

worker.addEventListener("install", (event) => {
  // Scripts then come straight from the browser's cache, with no turn through this worker.
  event.addRoutes?.({ condition: { urlPattern: "/_js/*" }, source: "network" });
  event.waitUntil(caches.open(BUILD.id).then((cache) => cache.addAll(OFFLINE_FILES)).then(() => worker.skipWaiting()));
});

worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const isOfflineFile = OFFLINE_FILES.some((path) => request.url === location.origin + path);
  if (isOfflineFile) event.respondWith(caches.match(request).then((cached) => cached ?? fetch(request)));
  else if (request.mode === "navigate") event.respondWith(pageOrOffline(request));
});

worker.addEventListener("push", (event) => {
  if (event.data) event.waitUntil(showPush(api, worker.registration, event.data.json() as PushMessage));
});

worker.addEventListener("pushsubscriptionchange", (event) => event.waitUntil(subscribe(api, worker.registration)));

worker.addEventListener("notificationclick", (event) => {
  const { notification, action } = event;
  notification.close();
  const { navigate }: NotificationData = notification.data;
  event.waitUntil(action ? answerFrom(apiOn, worker.registration, notification, action) : show(navigate));
});

function apiOn(machine?: string): DaemonApi {
  const patient: ApiOptions["fetch"] = (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(PATIENCE_MS) });
  return daemonApi(new Api({ prefix: machinePrefix(machine), fetch: patient }));
}

async function takeOver(): Promise<void> {
  for (const name of await caches.keys()) if (name !== BUILD.id) await caches.delete(name);
  await worker.clients.claim();
  // Into the browser's own cache, so that the first move to another page does not wait for a slow link. It is not
  // awaited, since the worker serves nothing until it is active.
  for (const url of BUILD.pageScripts) fetch(url, { priority: "low" }).then((it) => it.blob()).catch(() => {});
}

async function pageOrOffline(request: Request): Promise<Response> {
  const tooLate = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([fetch(request).catch(() => undefined), tooLate]);
  if (response && !NO_DAEMON.includes(response.status)) return response;
  return await caches.match(OFFLINE_PAGE) ?? Response.error();
}

/** In a window that is open already, if there is one. */
async function show(url: string): Promise<void> {
  const [recent] = await worker.clients.matchAll();
  await (recent ? Promise.all([recent.navigate(url), recent.focus()]) : worker.clients.openWindow(url));
}
