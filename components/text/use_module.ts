// Code that is fetched only once a page needs it.

import { useEffect, useState } from "preact/hooks";

const loaded = new WeakMap<() => Promise<unknown>, unknown>();

/** Undefined on the server, until it arrives, and if it cannot be fetched. `load` must be a module-level function. */
export function useModule<T>(load: () => Promise<T>, isWanted = true): T | undefined {
  const [, arrived] = useState(false);
  useEffect(() => {
    if (!isWanted || loaded.has(load)) return;
    load().then((module) => {
      loaded.set(load, module);
      arrived(true);
    }, () => {});
  }, [load, isWanted]);
  return loaded.get(load) as T | undefined;
}
