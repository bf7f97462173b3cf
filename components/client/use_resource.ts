// Data from one REST route, fetched again whenever its topic changes.

import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Topic } from "../../protocol/live.ts";
import type { DaemonApi } from "./api.ts";
import { useApi, useLive } from "./live.ts";

/** Between two loads in a row, a page rests as long as the first took, to leave the link and the daemon some room. */
const MAX_REST_MS = 2000;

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

interface ResourceOptions<T> {
  /** Whatever `load` depends on, such as an id. A new key loads at once, and drops the answers for the old one. */
  key?: string;
  topic?: Topic;
  /** What the server rendered the page with. */
  initial?: T;
}

/** One request is out at a time, so on a slow link a topic that keeps changing still gets its answers shown. */
export function useResource<T>(
  load: (api: DaemonApi, earlier: T | undefined) => Promise<T>,
  { key, topic, initial }: ResourceOptions<T> = {},
): Resource<T> {
  const api = useApi();
  const [state, setState] = useState({ data: initial, error: null as string | null });
  const request = useMemo(() => ({ isOut: false, isStale: false, isDropped: false }), [key]);
  const latest = useRef({ load, data: initial });
  latest.current.load = load;

  async function reload(): Promise<void> {
    request.isStale = true;
    if (request.isOut) return;
    request.isOut = true;
    while (request.isStale && !request.isDropped) {
      request.isStale = false;
      const started = performance.now();
      await latest.current.load(api, latest.current.data).then(
        (data) => request.isDropped || setState({ data: latest.current.data = data, error: null }),
        ({ message }: Error) => request.isDropped || setState(({ data }) => ({ data, error: message })),
      );
      const restMs = Math.min(performance.now() - started, MAX_REST_MS);
      if (request.isStale) await new Promise((resolve) => setTimeout(resolve, restMs));
    }
    request.isOut = false;
  }

  useEffect(() => {
    reload();
    return () => void (request.isDropped = true);
  }, [request]);
  useTopic(topic, reload);
  return { ...state, reload };
}
