// The list that a search gives, page by page.

import { useEffect, useRef, useState } from "preact/hooks";
import type { HistoryList } from "../../protocol/history.ts";
import { useApi } from "../client/live.ts";
import { useTopic } from "../client/use_resource.ts";

/** A pause in typing this long sends the search. */
const TYPING_MS = 120;

export interface Search {
  list: HistoryList;
  /** The query that `list` answers. */
  answered: string;
  error: string | null;
  more(): Promise<void>;
}

const NOT_LOADED: HistoryList = { items: [], total: 0, indexing: { done: 0, total: 0 } };

export function useHistory(query: string, initial: HistoryList = NOT_LOADED): Search {
  const api = useApi();
  const [state, setState] = useState({ list: initial, answered: query, error: null as string | null });
  const newest = useRef(0);
  const shown = useRef(0);

  async function load(q: string, cached: boolean, earlier?: HistoryList): Promise<void> {
    const request = ++newest.current;
    try {
      const page = await api.history.search({ q, cached, cursor: earlier?.next });
      const list = { ...page, items: [...earlier?.items ?? [], ...page.items] };
      // Waiting for the newest answer would show none on a slow link, while indexing keeps asking again.
      if (request < shown.current) return;
      shown.current = request;
      setState({ list, answered: q, error: null });
    } catch (error) {
      if (request === newest.current) setState((state) => ({ ...state, error: (error as Error).message }));
    }
  }

  useEffect(() => {
    if (newest.current === 0 && initial === NOT_LOADED) return void load(query, false);
    if (newest.current === 0 && query === state.answered) return;
    const timer = setTimeout(() => {
      history.replaceState(null, "", query ? `?${new URLSearchParams({ q: query })}` : location.pathname);
      load(query, true);
    }, TYPING_MS);
    return () => clearTimeout(timer);
  }, [query]);

  // A complete list holds still under the reader's finger, and catches up when they come back to the tab.
  const { list, answered } = state;
  const isUnsettled = list.indexing || state.error || (list.total === 0 && !answered);
  useTopic(isUnsettled ? "history" : undefined, () => load(query, true));
  useEffect(() => {
    const catchUp = (): void => void (document.hidden || load(query, false));
    document.addEventListener("visibilitychange", catchUp);
    return () => document.removeEventListener("visibilitychange", catchUp);
  }, [query]);

  return { ...state, more: () => load(answered, true, list) };
}
