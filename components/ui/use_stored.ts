// State that this browser remembers.

import { useLayoutEffect, useState } from "preact/hooks";
import { Emitter } from "../../protocol/emitter.ts";

/** The key of a value that this page has changed. */
const written = new Emitter<string>();

export function readStored<T>(key: string): T | undefined {
  return JSON.parse(localStorage.getItem(key) ?? "null") ?? undefined;
}

export function writeStored(key: string, value: unknown): void {
  if (value === undefined) localStorage.removeItem(key);
  else localStorage.setItem(key, JSON.stringify(value));
  written.emit(key);
}

/** Starts as `initial`, which is all that the server knows. */
export function useStored<T>(key: string, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState(initial);
  useLayoutEffect(() => {
    const read = (): void => setValue(readStored<T>(key) ?? initial);
    read();
    return written.on((changed) => changed === key && read());
  }, [key]);
  return [value, (next) => {
    setValue(next);
    writeStored(key, next === initial ? undefined : next);
  }];
}
