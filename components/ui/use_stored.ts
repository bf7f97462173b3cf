// State that this browser remembers.

import { useLayoutEffect, useState } from "preact/hooks";

/** Starts as `initial`, which is all that the server knows. */
export function useStored<T>(key: string, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState(initial);
  useLayoutEffect(() => setValue(JSON.parse(localStorage.getItem(key) ?? "null") ?? initial), [key]);
  return [value, (next) => {
    setValue(next);
    if (next === initial) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(next));
  }];
}
