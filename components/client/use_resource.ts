// Data from one REST route, fetched again whenever its topic changes.

import { useEffect, useRef, useState } from "preact/hooks";
import type { Topic } from "../../protocol/live.ts";
import { api } from "./api.ts";
import { useLive } from "./live.ts";

/** Calls `onChange` when the daemon says that the topic changed, and after every reconnection. */
export function useTopic(topic: Topic | undefined, onChange: () => void): void {
  const live = useLive();
  const latest = useRef(onChange);
  latest.current = onChange;
  useEffect(() => topic && live.client.watch(topic, () => latest.current()), [topic]);
}

export interface Resource<T> {
  /** The last that arrived. It stays while the next is on its way. */
  data: T | undefined;
  error: string | null;
  reload(): void;
}

/** `initial` is what the server rendered the page with. */
export function useResource<T>(path: string, options: { topic?: Topic; initial?: T } = {}): Resource<T> {
  const [state, setState] = useState({ data: options.initial, error: null as string | null });
  const newest = useRef(0);
  function reload(): void {
    const request = ++newest.current;
    api.get<T>(path).then(
      (data) => request === newest.current && setState({ data, error: null }),
      ({ message }: Error) => request === newest.current && setState(({ data }) => ({ data, error: message })),
    );
  }
  useEffect(reload, [path]);
  useTopic(options.topic, reload);
  return { ...state, reload };
}
