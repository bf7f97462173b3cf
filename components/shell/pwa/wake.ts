// Notices sleep and a change of network, after which connections that are dead still claim to be open.

const TICK_MS = 500;
/** A visible page whose timer is this late has been asleep. Opening a laptop's lid raises no event. */
const ASLEEP_MS = 5000;

/** Calls `listener` whenever a visible page may have been cut off without knowing it. */
export function onWake(listener: () => void): void {
  const wake = (): void => void (document.hidden || listener());
  for (const event of ["online", "focus"]) addEventListener(event, wake);
  addEventListener("pageshow", ({ persisted }) => persisted && wake());
  document.addEventListener("visibilitychange", wake);
  (navigator as { connection?: EventTarget }).connection?.addEventListener("change", wake);

  let lastTick = Date.now();
  setInterval(() => {
    if (Date.now() - lastTick > ASLEEP_MS) wake();
    lastTick = Date.now();
  }, TICK_MS);
}
