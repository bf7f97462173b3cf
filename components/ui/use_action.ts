// The state of something that the user set going.

import { useState } from "preact/hooks";

export interface Action<Args extends unknown[]> {
  run(...args: Args): Promise<void>;
  busy: boolean;
  /** Why the last run failed. */
  error: string | null;
}

export function useAction<Args extends unknown[]>(work: (...args: Args) => Promise<unknown>): Action<Args> {
  const [state, setState] = useState({ busy: false, error: null as string | null });
  async function run(...args: Args): Promise<void> {
    if (state.busy) return;
    setState({ busy: true, error: null });
    try {
      await work(...args);
      setState({ busy: false, error: null });
    } catch (error) {
      setState({ busy: false, error: error instanceof Error ? error.message : String(error) });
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
