// The part of a service worker's globals that ours uses. TypeScript's own types for them clash with the DOM's.

interface Extendable extends Event {
  waitUntil(work: Promise<unknown>): void;
}

interface WorkerEvents {
  install: Extendable & { addRoutes?(rule: { condition: { urlPattern: string }; source: "network" }): Promise<void> };
  activate: Extendable;
  fetch: Extendable & { request: Request; respondWith(response: Promise<Response>): void };
  push: Extendable & { data: { json(): unknown } | null };
  pushsubscriptionchange: Extendable;
  notificationclick: Extendable & { notification: Notification; action: string };
}

interface WindowClient {
  focus(): Promise<WindowClient>;
  navigate(url: string): Promise<unknown>;
}

export interface WorkerScope {
  registration: ServiceWorkerRegistration;
  clients: {
    claim(): Promise<void>;
    matchAll(): Promise<WindowClient[]>;
    openWindow(url: string): Promise<unknown>;
  };
  skipWaiting(): Promise<void>;
  addEventListener<Name extends keyof WorkerEvents>(name: Name, listener: (event: WorkerEvents[Name]) => void): void;
}
