// The state of something that the user set going.

import { useEffect, useRef, useState } from "preact/hooks";
import { toastError } from "./toast.tsx";

/** An error that was on the page for less than this has not been read. */
const READING_MS = 1000;

export interface Action<Args extends unknown[]> {
  /** Does nothing while `busy`. Disable its buttons meanwhile, or a tap is lost without a sign. */
  run(...args: Args): Promise<void>;
  busy: boolean;
  /** Why the last run failed. */
  error: string | null;
}

/** If what caused an error also removes the component, as when another device acts first, the error becomes a toast. */
export function useAction<Args extends unknown[]>(work: (...args: Args) => Promise<unknown>): Action<Args> {
  const [state, setState] = useState({ busy: false, error: null as string | null });
  const last = useRef({ isMounted: true, error: "", failedAt: -Infinity }).current;
  useEffect(() => () => {
    last.isMounted = false;
    if (performance.now() - last.failedAt < READING_MS) toastError(last.error);
  }, []);

  async function run(...args: Args): Promise<void> {
    if (state.busy) return;
    last.failedAt = -Infinity;
    setState({ busy: true, error: null });
    try {
      await work(...args);
      setState({ busy: false, error: null });
    } catch (error) {
      Object.assign(last, {
        error: error instanceof Error ? error.message : String(error),
        failedAt: performance.now(),
      });
      if (last.isMounted) setState({ busy: false, error: last.error });
      else toastError(error);
    }
  }
  return { run, ...state };
}

/** A form's `onSubmit` that stays on the page. */
export function submits(run: () => unknown): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    run();
  };
}

/** A form's `onKeyDown`. */
export function submitOnCtrlEnter({ key, ctrlKey, metaKey, currentTarget }: KeyboardEvent): void {
  if (key === "Enter" && (ctrlKey || metaKey)) (currentTarget as HTMLFormElement).requestSubmit();
}
