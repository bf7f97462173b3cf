// One passing message at a time. It lies over the navigation, but for the way back, so it never covers a dialog's card.

import { signal } from "@preact/signals";
import { CircleAlert, CircleCheck, X } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Button, IconButton } from "./button.tsx";
import { useKeys } from "./use_keys.ts";

interface Toast {
  message: string;
  isError?: boolean;
  /** Such as Undo. */
  action?: { label: string; run(): unknown };
}

const PLAIN_MS = 4000;
/** Long enough to read an error, or to regret something. */
const IMPORTANT_MS = 15_000;

/** Only event handlers write it, so it stays empty on the server. */
const current = signal<Toast | null>(null);

export function toast(message: string, action?: Toast["action"]): void {
  current.value = { message, action };
}

export function toastError(error: unknown, action?: Toast["action"]): void {
  current.value = { message: error instanceof Error ? error.message : String(error), isError: true, action };
}

export function Toaster(): VNode {
  const shown = current.value;
  const dismiss = (): void => void (current.value = null);
  useEffect(() => {
    const timer = setTimeout(dismiss, shown?.action || shown?.isError ? IMPORTANT_MS : PLAIN_MS);
    return () => clearTimeout(timer);
  }, [shown]);

  function act(): void {
    dismiss();
    Promise.resolve(shown?.action?.run()).catch(toastError);
  }

  useKeys({ u: shown?.action?.label === "Undo" ? act : undefined });

  return (
    <div
      role="status"
      class="fixed right-1 left-10 top-[max(0.125rem,env(safe-area-inset-top))] z-30 lg:top-auto lg:right-auto lg:bottom-2 lg:left-2 lg:w-64"
    >
      {shown && (
        <div class="flex items-center gap-2 rounded-lg border bg-surface pl-3 text-sm shadow-xl lg:flex-wrap lg:justify-end lg:p-1 lg:pl-3">
          {shown.isError
            ? <CircleAlert size={16} class="text-danger" />
            : <CircleCheck size={16} class="text-accent max-sm:hidden" />}
          <p class="max-h-40 min-w-0 flex-1 overflow-y-auto py-1.5 wrap-anywhere lg:basis-auto">{shown.message}</p>
          <div class="flex shrink-0">
            {shown.action && <Button variant="ghost" class="text-accent!" onClick={act}>{shown.action.label}</Button>}
            <IconButton icon={X} label="Dismiss" onClick={dismiss} />
          </div>
        </div>
      )}
    </div>
  );
}
