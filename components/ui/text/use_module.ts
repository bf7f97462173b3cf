// Code that is fetched only once a page needs it.

import { useEffect, useState } from "preact/hooks";

const RETRY_MS = 1000;

const loaded = new WeakMap<() => Promise<unknown>, unknown>();

/** Undefined on the server, and until it arrives. `load` must be a module-level function. */
export function useModule<T>(load: () => Promise<T>, isWanted = true): T | undefined {
  const [tries, setTries] = useState(0);
  useEffect(() => {
    if (!isWanted || loaded.has(load)) return;
    const again = (): void => setTries(tries + 1);
    load().then((module) => {
      loaded.set(load, module);
      again();
    }, () => setTimeout(again, RETRY_MS));
  }, [load, isWanted, tries]);
  return loaded.get(load) as T | undefined;
}
